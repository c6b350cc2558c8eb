// The formats of graphs and ontologies. They are tried in this order, and before JSON and tables.
import type { PairFormat } from "./options.js";

const RDF_EXTENSION = /\.(ttl|nt|nq|trig)(\.gz)?$/i;

function isRdf(line: string): boolean {
  if (/^(@(prefix|base|version)\b|prefix\s+\S*:\s*<|base\s*<)/i.test(line)) return true;
  if (!/^(<[^\s<>]*>|_:[^\s,;]+|\[\])(\s+(a\s|<)|<[^\s<>]*:|$)/.test(line)) return false;
  // A table may hold IRIs in brackets too, but its rows do not end as statements do.
  return !line.includes("\t") || /[.;,]\s*(#[^>]*)?$/.test(line);
}

export const GRAPH_FORMATS: PairFormat[] = [
  {
    extension: RDF_EXTENSION,
    // Turtle may start in many ways, so its name counts too. A lone `[]` is JSON.
    matches: ({ first, name }) => (first !== "[]" && isRdf(first)) || RDF_EXTENSION.test(name),
    pairs: async () => (await import("./formats/rdf.js")).rdfPairs,
  },
];
