import { quote } from "../util/text.js";
import type { Pair } from "./pair.js";

/** A relation without what differs when people type it. Codes of a letter or two, IRIs and prefixed names may differ by case alone. */
export function typedForm(relation: string): string {
  if (relation.length < 3 || /^(<?[\w.+-]*:|\/)\S+$/.test(relation)) return relation;
  return relation
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .replace(/(?<=\p{L})\.$/u, "");
}

/** Gives `Part of`, `part of` and `part of.` the commonest of their spellings, so that they are one relation. */
export function unifyRelations(pairs: readonly Pair[], warn: (message: string) => void): void {
  const counts = new Map<string, number>();
  for (const { relation } of pairs) if (relation) counts.set(relation, (counts.get(relation) ?? 0) + 1);
  const usual = new Map<string, string>();
  const changes = new Map<string | undefined, string>();
  for (const [relation] of [...counts].sort((a, b) => b[1] - a[1])) {
    const form = typedForm(relation);
    const spelling = usual.get(form);
    if (spelling) changes.set(relation, spelling);
    else usual.set(form, relation);
  }
  if (!changes.size) return;
  for (const pair of pairs) if (changes.has(pair.relation)) pair.relation = changes.get(pair.relation);
  const shown = [...changes].slice(0, 5).map(([from, to]) => `${quote(from ?? "")} as ${quote(to)}`);
  warn(`read the relation ${shown.join(", ")}${changes.size > 5 ? ", and more" : ""}.`);
}
