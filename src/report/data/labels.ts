// The names under which the views show terms and relations.
import type { Labels } from "../../dataset/labels.js";
import { lastPart } from "../../util/text.js";
import { isCode, localName } from "../../vectors/lookup/spelling.js";

export const labelOf = (name: string, labels: Labels | undefined): string => labels?.get(name) || lastPart(name);

/** A serial number stays beside its label, since two terms can have the same one. */
export function labelled(term: string, labels: Labels | undefined): string {
  const name = labelOf(term, labels);
  return labels?.has(term) && isCode(localName(term)) ? `${name} (${lastPart(term)})` : name;
}

/** Plain data with a short name wherever it names a relation. No two relations get the same one. */
export function nameRelations<Data>(data: Data, labels: Labels | undefined): Data {
  const [names, taken] = [new Map<string, string>(), new Set<string>()];
  const nameOf = (relation: string): string => {
    // `explain` calls the rest "not RELATION".
    const short = relation.replace(/^(not (?=\S+:\S+$))?(.*)$/s, (_, not = "", name) => not + labelOf(name, labels));
    if (!names.has(relation)) names.set(relation, taken.has(short) ? relation : short);
    taken.add(short);
    return names.get(relation) as string;
  };
  const visit = (value: unknown, key: string): unknown => {
    if (typeof value === "string") return /^(relations?|predicted)$/.test(key) ? nameOf(value) : value;
    if (Array.isArray(value)) return typeof value[0] === "number" ? value : value.map((item) => visit(item, key));
    if (typeof value !== "object" || !value) return value;
    return Object.fromEntries(Object.entries(value).map(([own, item]) => [own, visit(item, own)]));
  };
  return visit(data, "") as Data;
}
