// The formats of graphs and ontologies. They are tried in this order, and before JSON and tables.
import { RelvecError } from "../util/errors.js";
import { isTaxonomy } from "./formats/path-lines.js";
import type { FileStart, PairFormat } from "./options.js";

const RDF_EXTENSION = /\.(ttl|n3|nt|nq|trig)(\.gz)?$/i;

function isRdf(line: string): boolean {
  if (/^(@(prefix|base|version)\b|prefix\s+\S*:\s*<|base\s*<|version\s+["'])/i.test(line)) return true;
  if (!/^(<[^\s<>]*>|_:[^\s,;]+|\[\])(\s+(a\s|<)|<[^\s<>]*:|$)/.test(line)) return false;
  // A table may hold IRIs in brackets too, but its rows do not end as statements do.
  return !line.includes("\t") || /[.;,]\s*(#[^>]*)?$/.test(line);
}

/** An IRI in angle brackets has a slash before any space, which a tag has not. */
const isXml = ({ text }: FileStart): boolean => /^<(\?xml|!|[\w:.-]+\s[^<>]*xmlns)/.test(text);

/** A long licence or list of entities may put the root element past the sample. */
function isRdfXml(start: FileStart): boolean {
  return isXml(start) && (/22-rdf-syntax-ns#/.test(start.text) || /\.(owl|rdfs?)(\.gz)?$/i.test(start.name));
}

function isOtherOwl(start: FileStart): boolean {
  if (isXml(start)) return /^(owl:)?Ontology$/.test(/<([\w:]+)\s[^<>]*xmlns/.exec(start.text)?.[1] ?? "");
  return /^(Prefix ?\(\S*=|Ontology ?\(|Prefix: \S*: |Ontology:( <|$))/.test(start.first);
}

function isObo({ lines }: FileStart): boolean {
  const filled = lines.map((line) => line.trim()).filter((line) => /^[^!#]/.test(line));
  const isStanza = (line: string): boolean => /^\[(Term|Typedef|Instance)\]$/.test(line);
  return /^format-version: ?\S+$/.test(filled[0]) || (filled.some(isStanza) && /^(\[\w+\]$|[\w-]+: )/.test(filled[0]));
}

/** Whether the text is JSON with such a key. With `columns`, any JSON is read as records. */
function hasKey({ text, hasColumns }: FileStart, key: RegExp): boolean {
  return !hasColumns && /^[{[]/.test(text) && key.test(text);
}

export const GRAPH_FORMATS: PairFormat[] = [
  {
    matches: isOtherOwl,
    pairs: async () => (source) => {
      const advice = "Save it as RDF/XML or Turtle in Protégé, or with `robot convert`";
      throw new RelvecError(`${source.name} is in OWL/XML, functional or Manchester syntax. ${advice}.`);
    },
  },
  {
    extension: /\.(owl|rdfs?)(\.gz)?$/i,
    matches: isRdfXml,
    pairs: async () => (await import("./formats/rdfxml.js")).rdfXmlPairs,
  },
  {
    extension: /\.obo(\.gz)?$/i,
    matches: (start) => isObo(start) || (/\.obo(\.gz)?$/i.test(start.name) && /^[\w-]+: /.test(start.first)),
    pairs: async () => (await import("./formats/obo.js")).oboPairs,
  },
  {
    matches: (start) => hasKey(start, /^\{[^[]*"graphs"\s*:\s*\[/),
    pairs: async () => (await import("./formats/obographs.js")).oboGraphPairs,
  },
  {
    extension: /\.jsonld(\.gz)?$/i,
    matches: (start) =>
      hasKey(start, /"@(context|graph)"\s*:|"\w+:\/\/[^"]*"\s*:\s*\[\s*\{\s*"@(id|value)"/) ||
      /\.jsonld(\.gz)?$/i.test(start.name),
    pairs: async () => (await import("./formats/jsonld.js")).jsonLdPairs,
  },
  {
    extension: RDF_EXTENSION,
    // Turtle may start in many ways, so its name counts too. A lone `[]` is JSON.
    matches: ({ first, name }) => (first !== "[]" && isRdf(first)) || RDF_EXTENSION.test(name),
    pairs: async () => (await import("./formats/rdf.js")).rdfPairs,
  },
  {
    matches: ({ lines, hasColumns }) => !hasColumns && isTaxonomy(lines),
    pairs: async () => (await import("./formats/paths.js")).pathPairs,
  },
];
