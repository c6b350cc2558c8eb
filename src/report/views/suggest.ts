import type { RankingScores } from "../../metrics/rankings.js";
import { count } from "../../util/text.js";
import type { PairColumns } from "../data/pairs.js";
import type { SuggestData } from "../data/suggest.js";
import { outOf, RANK_SCORES, someOf } from "../wording.js";
import { button, type Child, fill, h, stack } from "./dom.js";
import { tripleColumn } from "./pairs.js";
import { decimal, type Figure, figures, gauge, panel, prose, term, warningList } from "./parts.js";
import { pathsDrawing } from "./paths.js";
import { Review, type Reviewing } from "./review.js";
import { findPairs } from "./search.js";
import { type Column, namedTable, searchBox, type Table } from "./table.js";

export interface Question {
  head?: string;
  relation?: string;
  tail?: string;
}

export interface SuggestViewOptions extends Reviewing {
  /** Puts a question to the model. The answer is undefined after a failure that the caller has shown. */
  ask?(question: Question): Promise<SuggestData | undefined>;
}

const NO_MATCH = "No suggestion matches. Only the likeliest are listed, and no edge that the graph has.";

function headline({ probability, scores }: SuggestData): HTMLElement {
  const expected = Math.round(probability.reduce((sum, one) => sum + one, 0));
  const ranks = scores
    ? RANK_SCORES.map(
        ([key, name]): Figure => [
          name,
          decimal(scores[key]),
          `commonest term: ${decimal(scores.baselines.count[key])}`,
        ],
      )
    : [];
  return figures([
    ["Suggestions", count(probability.length), `about ${count(expected)} expected to be right`],
    ...ranks,
  ]);
}

function suggestionsTable({ pairs, probability, evidence, paths, line }: SuggestData, review: Review): Table<number> {
  const { terms, heads, tails, relations, stated } = pairs;
  const drawn = new Set([0]);
  const toggle = (row: number): number => {
    if (!drawn.delete(row)) drawn.add(row);
    table.draw();
    return 0;
  };
  const opener = (row: number): Child =>
    paths[row].length > 0 &&
    button("Paths", () => toggle(row), {
      class: "link",
      tabindex: -1,
      title: "Enter on the row does the same",
      "aria-expanded": drawn.has(row),
    });
  const detail = (row: number): Child =>
    drawn.has(row) &&
    paths[row].length > 0 &&
    pathsDrawing(terms[heads[row]], relations[stated[row]], terms[tails[row]], paths[row]);
  const columns: Column<number>[] = [
    tripleColumn(pairs),
    { title: "Probability", kind: "gauge", cell: (row) => gauge(decimal(probability[row], 2), probability[row]) },
    { title: "Evidence", cell: (row) => [prose(evidence[row]), " ", opener(row)] },
  ];
  if (line.length) columns.push({ title: "Query's line", kind: "number", cell: (row) => String(line[row]) });
  const table = review.table(pairs, columns, { label: "Suggestions", pageSize: 20, detail, keys: { Enter: toggle } });
  return table;
}

function questionForm({ pairs, scores }: SuggestData, submit: (question: Question) => void): HTMLElement {
  const relations = new Set([...(scores?.relations.map(({ relation }) => relation) ?? []), ...pairs.relations]);
  const fields = ["Head", "Relation", "Tail"].map((name) =>
    h("input", { placeholder: name, "aria-label": name, spellcheck: "false", autocapitalize: "off" }),
  );
  const choices = h(
    "datalist",
    { id: "relations-to-ask" },
    [...relations].map((value) => h("option", { value })),
  );
  fields[1].setAttribute("list", choices.id);
  const onsubmit = (event: Event): void => {
    event.preventDefault();
    const [head, relation, tail] = fields.map(({ value }) => value.trim().replace(/^\?$/, "") || undefined);
    submit({ head, relation, tail });
  };
  return h("form.controls.question", { onsubmit }, fields, choices, h("button", {}, "Ask"));
}

export function suggestionsPanel(data: SuggestData, options: SuggestViewOptions = {}): Child {
  const review = new Review(options);
  const [chip, tally, holder] = [h("span"), h("span"), h("div.stack")];
  let listed: { table: Table<number>; pairs: PairColumns };
  const find = (): void => {
    const rows = findPairs(listed.pairs, search.value);
    listed.table.show(rows, NO_MATCH);
    tally.textContent = someOf(rows.length, listed.pairs.heads.length, "suggestion");
  };
  const search = searchBox("Search suggestions", find);
  const back = (): void => {
    show(data);
    search.focus();
  };
  const show = (shown: SuggestData, asked?: string): void => {
    listed = { table: suggestionsTable(shown, review), pairs: shown.pairs };
    search.value = "";
    find();
    fill(holder, asked && warningList(shown.warnings), listed.table.element);
    fill(chip, asked && button(prose(asked), back, { class: "chip", "aria-label": `${asked}: show all again` }));
  };
  const submit = async (question: Question): Promise<void> => {
    const { head = "?", relation = "?", tail = "?" } = question;
    if (!Object.values(question).some(Boolean)) return show(data);
    const answers = await options.ask?.(question);
    if (answers) show(answers, `${head} –${relation}→ ${tail}`);
  };
  show(data);
  const asking = options.ask ? " To ask about any term, give a head or a tail, and a relation if you like." : "";
  return panel(
    "Suggestions",
    `Edges that the graph does not state, best first, with what raised each one's score most.${asking}`,
    options.ask && questionForm(data, submit),
    h("div.controls", {}, search, h("div.status", { role: "status" }, chip, tally)),
    review.element,
    holder,
  );
}

function rulesPanel({ rules }: SuggestData): Child {
  const columns: Column<(typeof rules)[number]>[] = [
    { title: "Relation", key: ({ relation }) => relation, cell: ({ relation }) => term(relation) },
    { title: "Path from the head to the tail", cell: ({ path }) => prose(path) },
    {
      title: "Held",
      kind: "number",
      key: ({ hits, total }) => hits / total,
      cell: ({ hits, total }) => outOf(hits, total),
    },
  ];
  const explanation =
    "Each relation's best paths, and how often they led to the tail of a sampled edge that was hidden.";
  return (
    rules.length > 0 &&
    panel(
      "Rules",
      explanation,
      namedTable(rules, columns, "Rules", ({ relation, path }) => `${relation} ${path}`),
    )
  );
}

function relationsPanel({ relations }: RankingScores): Child {
  const columns: Column<(typeof relations)[number]>[] = [
    { title: "Relation", key: ({ relation }) => relation, cell: ({ relation }) => term(relation) },
    { title: "Triples", kind: "number", key: ({ triples }) => triples, cell: ({ triples }) => count(triples) },
    { title: "Hits@10", kind: "number", key: (row) => row.hitsAt10, cell: (row) => decimal(row.hitsAt10) },
    {
      title: "MRR",
      kind: "gauge",
      key: ({ mrr }) => mrr,
      cell: ({ mrr, baselines }) => gauge(decimal(mrr), mrr, undefined, baselines.count.mrr),
    },
  ];
  const explanation =
    "How high the true term ranks, asked from either end. The mark is for ranking by the commonest term.";
  return panel(
    "Scores by relation",
    explanation,
    namedTable(relations, columns, "Relations", ({ relation }) => relation),
  );
}

export function suggestView(data: SuggestData, options: SuggestViewOptions = {}): HTMLElement {
  return stack(
    () => [headline(data), (data.probability.length > 0 || options.ask) && suggestionsPanel(data, options)],
    () => [rulesPanel(data), data.scores && relationsPanel(data.scores)],
  );
}
