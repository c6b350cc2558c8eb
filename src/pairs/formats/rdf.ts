import { type BaseQuad, DataFactory, Parser, type Term } from "n3";
import type { OpenSource } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import { markPair, type PairFile } from "../origin.js";
import type { Pair, PairBatch } from "../pair.js";
import { RDF, RDFS, SKOS } from "../schema.js";
import { lineError, readBlocks } from "../text.js";

/** The properties that name a term, the best first. */
const NAMING = [
  `${SKOS}prefLabel`,
  `${RDFS}label`,
  "http://schema.org/name",
  "https://schema.org/name",
  "http://xmlns.com/foaf/0.1/name",
  "http://purl.org/dc/terms/title",
  "http://purl.org/dc/elements/1.1/title",
];
const PARTS = new Map<string, keyof Pair>([
  [`${RDF}subject`, "head"],
  [`${RDF}predicate`, "relation"],
  [`${RDF}object`, "tail"],
]);
const BATCH = 4096;

const isNode = ({ termType }: Term): boolean => termType === "NamedNode" || termType === "BlankNode";
const keyOf = ({ head, relation, tail }: Pair): string => `${head} ${relation} ${tail}`;

/** The best label of each term: in the language asked for, else in none, else in English, else in any. */
class Labels {
  readonly texts = new Map<string, string>();
  private readonly ranks = new Map<string, number>();

  constructor(private readonly language: string) {}

  offer(term: string, property: number, text: string, tag: string): void {
    const [primary, wanted] = [tag, this.language].map((name) => name.split("-")[0]);
    const fit = [tag === this.language, primary === wanted, !tag || tag === "mul", primary === "en", true].indexOf(
      true,
    );
    const rank = fit * NAMING.length + property;
    if (!text || rank >= (this.ranks.get(term) ?? Number.POSITIVE_INFINITY)) return;
    this.ranks.set(term, rank);
    this.texts.set(term, text);
  }

  /** How many terms are labelled only in other languages. */
  foreign(): number {
    return [...this.ranks.values()].filter((rank) => rank >= 3 * NAMING.length).length;
  }
}

/** Gathers a graph's pairs. A reified statement becomes the pair that it describes, in the place of its first part. */
class Graph {
  private readonly pairs: Pair[] = [];
  private readonly lines: number[] = [];
  private readonly statements = new Map<string, Pair>();
  private readonly described = new Set<Pair>();
  literals = 0;
  incomplete = 0;

  constructor(readonly labels: Labels) {}

  add({ subject, predicate, object }: BaseQuad, line: number): void {
    const part = PARTS.get(predicate.id);
    if (part) this.describe(subject.id, part, object, line);
    else if ((object.termType as string) === "Quad") {
      const triple = object as unknown as BaseQuad;
      this.describe(subject.id, "head", triple.subject, line);
      this.describe(subject.id, "relation", triple.predicate, line);
      this.describe(subject.id, "tail", triple.object, line);
    } else if (object.termType === "Literal") {
      const property = NAMING.indexOf(predicate.id);
      if (property < 0) this.literals++;
      else this.labels.offer(subject.id, property, object.value.trim(), object.language);
    } else this.push({ head: subject.id, tail: object.id, relation: predicate.id }, line);
  }

  /** The pairs, without what is said about statements, and without a statement whose triple is also asserted. */
  *finish(): Generator<[Pair, number]> {
    const { pairs, statements, described } = this;
    const asserted = new Set(statements.size ? pairs.filter((pair) => !described.has(pair)).map(keyOf) : []);
    for (const [i, pair] of pairs.entries()) {
      if (!statements.size) yield [pair, this.lines[i]];
      else if (!described.has(pair)) {
        if (!statements.has(pair.head) && !statements.has(pair.tail)) yield [pair, this.lines[i]];
      } else if (!pair.head || !pair.relation || !pair.tail) this.incomplete++;
      else if (!asserted.has(keyOf(pair))) yield [pair, this.lines[i]];
    }
  }

  private push(pair: Pair, line: number): void {
    this.pairs.push(pair);
    this.lines.push(line);
  }

  private describe(statement: string, part: keyof Pair, term: Term, line: number): void {
    let pair = this.statements.get(statement);
    const value = isNode(term) ? term.id : "";
    // Files that were joined may use one name for several statements.
    if (!pair || (pair.head && pair.relation && pair.tail)) {
      pair = { head: "", tail: "", relation: "" };
      this.statements.set(statement, pair);
      this.described.add(pair);
      this.push(pair, line);
    }
    pair[part] = value;
  }
}

/** A parser that is pushed text and calls back at once. n3 takes any object with `on` for a stream. */
function openParser(name: string, graph: Graph, prefixes: Map<string, string>): (event: string, text?: string) => void {
  const listeners = new Map<string, (text?: string) => void>();
  let line = 1;
  let failure: RelvecError | undefined;
  const callbacks = {
    onToken(token: { line: number }) {
      line = token.line;
    },
    onPrefix: (prefix: string, iri: { value: string }) => prefixes.set(prefix, iri.value),
    onQuad(error: (Error & { context?: { line?: number } }) | null, quad?: BaseQuad) {
      if (error) {
        const cause = error.message.replace(/ on line \d+\.$/, "").slice(0, 120);
        failure ??= lineError(name, error.context?.line ?? line, `is not valid Turtle or N-Triples: ${cause}`);
      } else if (quad) graph.add(quad, line);
    },
  };
  // n3 numbers nameless nodes across all the files that it has read.
  let nameless = 0;
  const factory = { ...DataFactory, blankNode: (label?: string) => DataFactory.blankNode(label || `[${++nameless}]`) };
  new Parser({ blankNodePrefix: "", factory }).parse(
    { on: listeners.set.bind(listeners) } as never,
    callbacks as never,
  );
  return (event, text) => {
    try {
      listeners.get(event)?.(text);
    } catch (error) {
      // n3 stumbles on after some of the faults that it reports.
      if (!failure) throw error;
    }
    if (failure) throw failure;
  };
}

/** Reads Turtle, N-Triples, TriG or N-Quads. A label may stand anywhere, so no pair is given until the end. */
export async function* rdfPairs(source: OpenSource, options: ReaderOptions): AsyncGenerator<PairBatch> {
  const { name, warn, language = "en", keepSchema } = options;
  const graph = new Graph(new Labels(language.toLowerCase()));
  const prefixes = new Map<string, string>();
  const send = openParser(name, graph, prefixes);
  let batch: PairBatch = { pairs: [], lines: [] };
  for await (const { text } of readBlocks(source)) {
    send("data", text);
    yield batch;
  }
  send("end");

  const labels = graph.labels.texts;
  const origin: PairFile = { name, labels, prefixes: Object.fromEntries(prefixes), dropSchema: !keepSchema };
  let found = false;
  for (const [pair, line] of graph.finish()) {
    found = true;
    markPair(pair, origin, line);
    batch.lines.push(line);
    if (batch.pairs.push(pair) < BATCH) continue;
    yield batch;
    batch = { pairs: [], lines: [] };
  }
  if (!found) throw new RelvecError(`${name} has no pairs: no triple in it links two resources.`);
  yield batch;
  const foreign = graph.labels.foreign();
  if (graph.literals) warn(`${name}: left out ${count(graph.literals, "triple")} whose object is a literal.`);
  if (graph.incomplete)
    warn(`${name}: left out ${count(graph.incomplete, "reified statement")} with a part that is missing or a literal.`);
  if (foreign)
    warn(
      `${name}: used another language for ${count(foreign, "term")} with no label in ${quote(language)}. --language chooses it.`,
    );
}
