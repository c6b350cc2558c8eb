// Edges as Turtle or N-Triples, in the terms of the graph that they are for.
import { quote } from "../util/text.js";
import { IS_A, OWL, RDF, RDFS } from "./graph/iris.js";
import { fileOf, filesOf, lineOf, type PairFile, type Statement, tripleKey } from "./origin.js";
import type { Pair } from "./pair.js";
import { lineError } from "./text.js";

export interface TripleFormatOptions {
  /** `.nt` is for N-Triples. Default: Turtle. */
  path?: string;
  /** The graph from `readPairs`, whose prefixes and way of stating each relation are followed. */
  graph?: readonly Pair[];
}

const XSD = "http://www.w3.org/2001/XMLSchema#";
/** Any `prefix:name` would pass for an IRI, so only the usual schemes do without slashes. */
const IRI = /^([a-z][\w+.-]*:\/\/|(urn|tag|mailto|doi|info):)[^\0- <>"{}|^`\\]+$/i;

export function isRdfPath(path = ""): boolean {
  return /\.(ttl|nt)$/i.test(path);
}

function iriOf(name: string, { iris, prefixes = {} }: Partial<PairFile>): string | undefined {
  if (name === IS_A) return `${RDFS}subClassOf`;
  const [, prefix, local] = /^([\w.-]*):(?!\/\/)(.*)$/.exec(name) ?? [];
  const start = iris?.get(`${prefix}:`) ?? (Object.hasOwn(prefixes, prefix) ? prefixes[prefix] : undefined);
  const iri = iris?.get(name) ?? (start ? start + local : name.replace(/^<(.*)>$/, "$1"));
  return IRI.test(iri) ? iri : undefined;
}

/** How an edge is stated or, for a new one, how most of its relation's are. */
function restrictionFinder(graph: readonly Pair[], { statements }: Partial<PairFile>) {
  const stated = new Set<string>();
  const votes = new Map<string | undefined, Map<string, number>>();
  for (const pair of statements?.size ? graph : []) {
    const { link, filler, cardinality } = statements?.get(tripleKey(pair))?.restriction ?? {};
    // A new edge says "some": a number holds only of the class that it was stated for.
    const form = link ? `${link} ${cardinality ? `${OWL}someValuesFrom` : filler}` : "";
    const own = votes.get(pair.relation) ?? new Map();
    votes.set(pair.relation, own.set(form, (own.get(form) ?? 0) + 1));
    stated.add(tripleKey(pair));
  }
  return (pair: Pair): Statement["restriction"] => {
    if (stated.has(tripleKey(pair))) return statements?.get(tripleKey(pair))?.restriction;
    const [form = ""] = [...(votes.get(pair.relation) ?? [])].sort((a, b) => b[1] - a[1])[0] ?? [];
    const [link, filler] = form.split(" ");
    return form ? { link, filler } : undefined;
  };
}

/** The rows' triples as RDF. Their other fields are left out. */
export function formatTriples(rows: readonly Pair[], { path = "", graph = rows }: TripleFormatOptions = {}): string {
  const file: Partial<PairFile> = filesOf(graph) ?? {};
  const isTurtle = !/\.nt$/i.test(path);
  const ofObo = [...(file.iris ?? [])]
    .filter(([id]) => /^[A-Za-z]\w*:$/.test(id))
    .map(([id, iri]) => [id.slice(0, -1), iri]);
  const usual = { rdf: RDF, rdfs: RDFS, owl: OWL, xsd: XSD };
  const prefixes = Object.entries<string>({ ...usual, ...Object.fromEntries(ofObo), ...file.prefixes });
  const spaces = prefixes.filter(([prefix, start]) => /^([A-Za-z][\w-]*)?$/.test(prefix) && IRI.test(start));
  const used = new Set<string>();
  const write = (iri: string): string => {
    const fits = ([, start]: string[]) => iri.startsWith(start) && /^\w[\w-]*$/.test(iri.slice(start.length));
    const [prefix, start] = (isTurtle && spaces.findLast(fits)) || [];
    if (!start) return `<${iri}>`;
    used.add(`@prefix ${prefix}: <${start}> .\n`);
    return `${prefix}:${iri.slice(start.length)}`;
  };

  const restrictionOf = restrictionFinder(graph, file);
  const written = new Map<string, string>();
  for (const [i, row] of rows.entries()) {
    const [head, relation, tail] = [row.head, row.relation ?? "", row.tail].map((name) => {
      const iri = iriOf(name, file);
      if (iri) return write(iri);
      const line = lineOf(row) || (row as { line?: number }).line || i + 1;
      const problem = `has ${quote(name)}, which has no IRI. Write it as an IRI or as prefix:name, or save a table`;
      throw lineError(fileOf(row)?.name ?? `Cannot write ${path || "RDF"}: the input`, line, problem);
    });
    const { link, filler = "", cardinality } = restrictionOf(row) ?? {};
    const key = `${head} ${relation} ${tail}`;
    if (!link) {
      written.set(key, `${key} .\n`);
      continue;
    }
    const parts = [
      `${write(`${RDF}type`)} ${write(`${OWL}Restriction`)}`,
      `${write(`${OWL}onProperty`)} ${relation}`,
      `${write(filler)} ${tail}`,
    ];
    if (cardinality) parts.push(`${write(cardinality[0])} "${cardinality[1]}"^^${write(`${XSD}nonNegativeInteger`)}`);
    // Files are joined end to end, so a blank node's name comes from its edge.
    const node = `_:r${i}${key.replace(/<[^>]*[/#]|\W/g, "_")}`;
    const triples = [`${head} ${write(link)} ${node}`, ...parts.map((part) => `${node} ${part}`)];
    written.set(key, isTurtle ? `${head} ${write(link)} [ ${parts.join(" ; ")} ] .\n` : `${triples.join(" .\n")} .\n`);
  }
  return [...[...used].sort(), used.size ? "\n" : "", ...written.values()].join("");
}
