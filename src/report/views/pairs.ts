// Pairs as every list shows them.
import { count } from "../../util/text.js";
import type { LeftOut, PairColumns } from "../data/pairs.js";
import { HEAD_MARK, TAIL_MARK } from "../data/sentences.js";
import { type Child, h } from "./dom.js";
import { pair, prose, term } from "./parts.js";
import { findPairs } from "./search.js";
import type { Column } from "./table.js";

const MARKED = new RegExp(`([${HEAD_MARK}${TAIL_MARK}])(.*?)\\1`);
const LEFT_OUT_SHOWN = 3;

export function rowPair({ terms, heads, tails }: PairColumns, row: number): HTMLElement {
  return pair(terms[heads[row]], terms[tails[row]]);
}

export function rowSentence({ sentences }: PairColumns, row: number): Child {
  if (!sentences?.[row]) return false;
  // Plain text, a mark, the text that it encloses, and so on.
  const parts = sentences[row].split(MARKED);
  const marked = (text: string, mark: string) => h("mark", { class: mark === HEAD_MARK ? "head" : "tail" }, text);
  const drawn = parts.map((part, i) => (i % 3 === 2 ? marked(part, parts[i - 1]) : i % 3 === 0 && part));
  return h("p.sentence", { dir: "auto" }, drawn);
}

export function pairColumn(pairs: PairColumns): Column<number> {
  return { title: "Pair", cell: (row) => [rowPair(pairs, row), rowSentence(pairs, row)] };
}

export function tripleColumn(pairs: PairColumns): Column<number> {
  const { terms, heads, tails, relations, stated } = pairs;
  const link = (row: number) => h("span.arrow", {}, "–", prose(relations[stated[row]] ?? ""), "→");
  return {
    title: "Triple",
    cell: (row) => [
      h("span.triple", {}, term(terms[heads[row]]), " ", link(row), " ", term(terms[tails[row]])),
      rowSentence(pairs, row),
    ],
  };
}

/** Says why the pairs that a query finds among those that were left out are not listed. */
export function leftOutNotes({ pairs, why }: LeftOut, query: string): Child {
  const rows = query.trim() ? findPairs(pairs, query) : [];
  const more = rows.length - LEFT_OUT_SHOWN;
  const notes = rows
    .slice(0, LEFT_OUT_SHOWN)
    .map((row) => h("li", {}, rowPair(pairs, row), ` was left out: ${why[row]}.`));
  return rows.length > 0 && h("ul.warnings", {}, notes, more > 0 && h("li", {}, `And ${count(more)} more.`));
}
