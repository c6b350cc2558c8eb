import { RelvecError } from "../util/errors.js";

export type TextFormat = "table" | "json" | "jsonl" | "rdf" | "semeval";

const VECTORS = "a file of vectors. Give it with --vectors";

/** Files that are taken for pairs by mistake: how each starts, and what to tell the user. */
const BINARY: [RegExp, string][] = [
  [/^\xd0\xcf.\xe0/, "an old Excel file, or one with a password. Save it as .xlsx or CSV UTF-8, with no password"],
  [/^PAR1\p{Cc}|^ARROW1/u, "a Parquet or Arrow file. Export it as CSV, TSV or JSON Lines"],
  [/^\x80\p{Cc}/u, "a Python pickle. Export it as CSV, TSV or JSON Lines"],
  [/^BZh\d1AY|^\xfd7zXZ|^\x28\xb5\x2f\xfd|^7z\xbc\xaf/, "compressed, but not with gzip. Unpack it first"],
  [/^\xba.O\/|^\x93NUMPY/, VECTORS],
  [/^\x89relvec/, "a relvec model. Give the model first, then the pairs"],
  [/^%PDF-/, "a PDF. Give the table as CSV, TSV or xlsx"],
];
const TEXT: [RegExp, string][] = [
  [/^<(!doctype html|html[\s>])/i, "a web page. Give the address of the raw file, or download it"],
  [/^<(\?xml|rdf:RDF)/, "XML. Convert RDF/XML or OWL to Turtle, or save a table as .xlsx or CSV UTF-8"],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer. Fetch the file with `git lfs pull`"],
  [/^```/, "Markdown. Remove the lines with ```"],
  [/^\S+( -?\d\S*){10}|^\d+ \d+\n\S+( -?\d\S*){3}/, VECTORS],
];

function refuse(table: [RegExp, string][], start: string, name: string): void {
  const found = table.find(([pattern]) => pattern.test(start));
  if (found) throw new RelvecError(`${name} is not a file of pairs that relvec reads: it is ${found[1]}.`);
}

/** Tells from a file's first 8 bytes whether it is a zip archive, as xlsx is, and refuses other binary files. */
export function isWorkbook(magic: Uint8Array, name: string): boolean {
  const start = String.fromCharCode(...magic);
  refuse(BINARY, start, name);
  if (/\.bin(\.gz)?$/i.test(name)) refuse([[/^\d+ \d*(\n|$)/, VECTORS]], start, name);
  return start.startsWith("PK\x03\x04");
}

function isRdf(line: string): boolean {
  if (/^(@(prefix|base|version)\b|prefix\s+\S*:\s*<|base\s*<)/i.test(line)) return true;
  if (!/^(<[^\s<>]*>|_:[^\s,;]+|\[\])(\s+(a\s|<)|<[^\s<>]*:|$)/.test(line)) return false;
  // A table may hold IRIs in brackets too, but its rows do not end as statements do.
  return !line.includes("\t") || /[.;,]\s*(#[^>]*)?$/.test(line);
}

/** The format that a text's first lines show. The name counts only for RDF, which may start in many ways. */
export function textFormat(lines: string[], name: string): TextFormat {
  const filled = lines.map((line) => line.slice(0, 1 << 12).trim()).filter(Boolean);
  const first = filled.find((line) => !/^(#|\/\/)/.test(line)) ?? "";
  refuse(TEXT, filled.slice(0, 2).join("\n"), name);
  if (/^\{\s*("|$)/.test(first)) return "jsonl";
  if (/^\[\s*(\{\s*("|$)|\[\s*"|\]?$)/.test(filled[0] ?? "")) return "json";
  if (/^\d+\s.*<e[12]>/.test(first)) return "semeval";
  return isRdf(first) || /\.(ttl|nt|nq|trig)(\.gz)?$/i.test(name) ? "rdf" : "table";
}
