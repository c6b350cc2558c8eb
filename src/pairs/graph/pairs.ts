// From any graph format to pairs: a parser fills the store, and its edges are then given with their labels.
import type { OpenSource } from "../../platform/source.js";
import { firstAlike, indicesWhere } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import type { FileStart, ReaderOptions } from "../options.js";
import { type Axiom, markPair, type PairFile, type Statement, tripleKey } from "../origin.js";
import type { PairBatch } from "../pair.js";
import { EdgeFilter, type Verdict } from "./edges.js";
import { OWL, RDFS } from "./iris.js";
import { addRestrictions } from "./restrictions.js";
import { FORM, Form, HEAD, LINE, RELATION, TAIL, TripleStore } from "./store.js";
import { axiomOf, WIKIDATA } from "./vocabulary.js";

/** Fills the store. It yields now and then, which leaves room for progress and cancellation. */
export type GraphParser = (
  source: OpenSource,
  store: TripleStore,
  options: ReaderOptions,
  start: FileStart,
) => AsyncIterable<void>;

const BATCH = 4096;

/** What `keepSchema` keeps, as messages count it. */
const OPTIONAL: [Verdict, (n: number) => string][] = [
  ["schema", (n) => count(n, "schema declaration")],
  ["annotation", (n) => count(n, "annotation")],
  ["obsolete", (n) => `${count(n, "edge")} of obsolete terms`],
  ["blank", (n) => `${count(n, "triple")} with a blank node`],
];

/** An edge that is not asserted as a triple is given once, and only if no triple asserts it. */
function withoutRestated(store: TripleStore, rows: Int32Array): Int32Array {
  const isAsserted = (row: number): boolean => store.get(row, FORM) === Form.asserted;
  if (rows.every(isAsserted)) return rows;
  const [heads, relations, tails] = [HEAD, RELATION, TAIL].map((part) => rows.map((row) => store.get(row, part)));
  const firsts = firstAlike(firstAlike(heads, tails), relations);
  // Of the rows that state one edge, the one with the plainest form stands for it.
  const plainest = rows.slice();
  rows.forEach((row, i) => {
    if (store.get(row, FORM) < store.get(plainest[firsts[i]], FORM)) plainest[firsts[i]] = row;
  });
  return rows.filter((row, i) => isAsserted(row) || plainest[firsts[i]] === row);
}

/** The rows that are pairs, in the file's order. */
function selectRows(store: TripleStore, filter: EdgeFilter, { name, warn, keepSchema }: ReaderOptions): Int32Array {
  const counts = { edge: 0, schema: 0, annotation: 0, obsolete: 0, blank: 0, incomplete: 0, described: 0 };
  const rows = indicesWhere(store.length, (row) => {
    const verdict = filter.judge(row);
    counts[verdict]++;
    return keepSchema ? verdict !== "incomplete" && verdict !== "described" : verdict === "edge";
  });
  const optional = OPTIONAL.flatMap(([verdict, say]) => (counts[verdict] && !keepSchema ? say(counts[verdict]) : []));
  const leftOut = `${name}: left out ${optional.join(", ").replace(/, (?!.*, )/, " and ")}`;
  if (!rows.length && optional.length) {
    throw new RelvecError(`${leftOut}, which leaves no pairs. \`keepSchema\` keeps them.`);
  }
  if (!rows.length) throw new RelvecError(`${name} has no pairs: nothing in it links two terms.`);
  if (optional.length) warn(`${leftOut}. \`keepSchema\` keeps them.`);
  const { literals, tripleTerms, expressions } = store.skipped;
  const skipped: [number, string, string][] = [
    [literals, "triple", "whose object is a literal"],
    [tripleTerms, "triple", "whose object is a triple term"],
    [expressions, "relationship", "with a condition, or with a cardinality that allows none"],
    [counts.incomplete, "reified statement", "with a part that is missing or a literal"],
  ];
  for (const [n, noun, which] of skipped) if (n) warn(`${name}: left out ${count(n, noun)} ${which}.`);
  return withoutRestated(store, rows).sort((a, b) => store.get(a, LINE) - store.get(b, LINE) || a - b);
}

function findAxioms(store: TripleStore): Axiom[] {
  const { names } = store;
  const kinds = new Map<number, Axiom[0] | undefined>();
  const axioms = [...store.axioms];
  for (let row = 0; row < store.length; row++) {
    const [head, relation, tail] = [store.get(row, HEAD), store.get(row, RELATION), store.get(row, TAIL)];
    const isType = store.role(relation) === "type";
    const declaring = isType ? tail : relation;
    if (!kinds.has(declaring)) kinds.set(declaring, axiomOf(names[declaring]));
    const kind = kinds.get(declaring);
    if (kind) axioms.push([kind, names[head], names[isType ? head : tail]]);
  }
  return axioms;
}

/** What OBO's relationships mean. */
const SOME = { link: `${RDFS}subClassOf`, filler: `${OWL}someValuesFrom` };

function statementAt(store: TripleStore, row: number): Statement | undefined {
  const form = store.get(row, FORM);
  if (form !== Form.restriction && form !== Form.definition) return undefined;
  const isPlain = store.role(store.get(row, RELATION)) === "subclass";
  return store.restrictions.get(row) ?? { partial: form !== Form.restriction, restriction: isPlain ? undefined : SOME };
}

function describeFile(store: TripleStore, filter: EdgeFilter, { name, warn, keepSchema }: ReaderOptions): PairFile {
  const { names } = store;
  for (let row = 0; row < store.length; row++) {
    const relation = store.get(row, RELATION);
    if (store.role(relation) === "note") {
      store.texts.offerNode(store.get(row, HEAD), names[relation], store.get(row, TAIL));
    }
  }
  const { labels, texts, foreign } = store.texts.collect(names, (node) => keepSchema || filter.isContent(node));
  // Wikidata labels a property under another IRI than the one that its claims use.
  for (const claim of names.filter((iri) => iri.startsWith(WIKIDATA.claim))) {
    const label = labels.get(claim.replace(WIKIDATA.claim, WIKIDATA.entity));
    if (label) labels.set(claim, label);
  }
  if (foreign) {
    const cause = `found no label in ${quote(store.texts.language)} for ${count(foreign, "term")}`;
    warn(`${name}: ${cause}, and used another language or the words of the IRI. \`language\` chooses it.`);
  }
  return {
    name,
    labels,
    texts,
    prefixes: Object.fromEntries(store.prefixes),
    axioms: findAxioms(store),
    iris: store.iris,
  };
}

/** Tells `onTerm` of each node that has a label or an edge, and is no relation. */
function listTerms(store: TripleStore, filter: EdgeFilter, options: ReaderOptions): void {
  const { labels } = describeFile(store, filter, options);
  const [linked, relations] = [new Set<number>(), new Set<number>()];
  for (let row = 0; row < store.length; row++) {
    if (filter.judge(row) === "edge") linked.add(store.get(row, HEAD)).add(store.get(row, TAIL));
    relations.add(store.get(row, RELATION));
  }
  for (const [node, name] of store.names.entries()) {
    const isTerm =
      linked.has(node) || (labels?.has(name) && !relations.has(node) && !filter.is(node, "objectProperty"));
    if (isTerm) options.onTerm?.(name, labels?.get(name), store.texts.synonymsOf(node));
  }
}

/** The reader of a graph format. No pair is given before the file's end. */
export function graphReader(parse: GraphParser) {
  return async function* (source: OpenSource, options: ReaderOptions, start: FileStart): AsyncGenerator<PairBatch> {
    const unused = (["columns", "sheet"] as const).find((option) => options[option] !== undefined);
    if (unused) throw new RelvecError(`${source.name} is a graph and not a table. Leave out \`${unused}\`.`);
    const store = new TripleStore(options.language ?? "en");
    for await (const _ of parse(source, store, options, start)) yield { pairs: [], lines: [] };
    addRestrictions(store);
    const filter = new EdgeFilter(store);
    if (options.onTerm) return listTerms(store, filter, options);
    const rows = selectRows(store, filter, options);
    const statements = new Map<string, Statement>();
    const file = { ...describeFile(store, filter, options), statements };
    const nameAt = (row: number, part: number): string => store.names[store.get(row, part)];
    for (let at = 0; at < rows.length; at += BATCH) {
      const batch: PairBatch = { pairs: [], lines: [] };
      for (const row of rows.subarray(at, at + BATCH)) {
        const [head, tail, relation] = [nameAt(row, HEAD), nameAt(row, TAIL), nameAt(row, RELATION)];
        const pair = relation ? { head, tail, relation } : { head, tail };
        const statement = statementAt(store, row);
        if (statement) statements.set(tripleKey(pair), statement);
        markPair(pair, file, store.get(row, LINE));
        batch.pairs.push(pair);
        batch.lines.push(store.get(row, LINE));
      }
      yield batch;
    }
  };
}
