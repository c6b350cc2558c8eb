import { labelsOf } from "../dataset/labels.js";
import { mentionIndexFor } from "../dataset/mentions.js";
import { Run, type RunOptions, type Seconds } from "../engine/run.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { RelvecError } from "../util/errors.js";
import { checkOptions } from "../util/rules.js";
import { loadWords, termsOf } from "../vectors/load.js";
import { type Coverage, checkCoverage } from "../vectors/lookup/coverage.js";
import { queryFor, type TermNames } from "../vectors/lookup/query.js";
import { termKey } from "../vectors/lookup/spelling.js";
import { KeyFilter } from "../vectors/lookup/wanted.js";
import { kindOf } from "../vectors/sources/sources.js";
import type { TermTable } from "../vectors/table.js";
import { type EmbedderOptions, embedTerms, type VectorOptions } from "../vectors/terms.js";
import { gather, Vectors } from "../vectors/vectors.js";
import { OPTIONS } from "./options.js";

export interface EmbedOptions extends RunOptions, VectorOptions {
  /** Also keeps the source's first words, for terms that are typed later. Most files list frequent words first. */
  first?: number;
  /** `false` leaves the context vectors out. */
  context?: boolean;
}

export interface EmbedResult {
  kind: "embed";
  /** One vector for each term that was found, under the term as the pairs spell it. `formatVectors` makes a file. */
  vectors: Vectors;
  /** `used` counts the pairs with both terms found. */
  pairs: { read: number; used: number };
  coverage: Coverage;
  seconds: Seconds;
  warnings: string[];
}

/** The first words of the first static source, and options under which that source is not read again. */
async function readFirst(
  terms: string[],
  first: number,
  options: EmbedderOptions,
  run: Run,
): Promise<[string[], EmbedderOptions]> {
  const sources = [options.vectors ?? "builtin"].flat();
  const index = sources.findIndex((source) => kindOf(source).words);
  if (index < 0) throw new RelvecError("`first` needs word vectors: a model has no list of words.");
  run.stage("vectors");
  const filter = await new KeyFilter(first).add(queryFor(terms, options), run);
  const vectors = await loadWords(sources[index], filter, options, run);
  const contextVectors = sources.length > 1 ? options.contextVectors : undefined;
  return [vectors.words.slice(0, first), { ...options, vectors: sources.with(index, vectors), contextVectors }];
}

/** The vectors of the pairs' terms, and of the words near them in any sentences: all that a model or a page needs of a large source. */
export async function embed(pairs: readonly Pair[], given: EmbedOptions = {}): Promise<EmbedResult> {
  checkOptions(given, OPTIONS.embed);
  const run = new Run(given);
  const { first = 0 } = given;
  if (!pairs.length) throw new RelvecError("There are no pairs to embed.");
  const terms = termsOf(pairs);
  const { labels, texts }: Partial<TermNames> = filesOf(pairs) ?? {};
  const index = given.paper ? undefined : mentionIndexFor(pairs, labelsOf(given.terms, pairs));
  for (const pair of pairs) index?.add(pair);
  const around = index?.list.words.names ?? [];
  const labelled = { ...given, context: given.context ?? true, labels, texts };
  const [firstWords, options] = first ? await readFirst([...terms, ...around], first, labelled, run) : [[], labelled];
  const table = await embedTerms(terms, { ...options, words: around }, run);
  const { dimensions, coverage } = table;
  checkCoverage(coverage, run, { lenient: true });

  const rows = new Map<string, [TermTable, number]>();
  const add = (words: string[], from: TermTable): void => {
    for (const [i, word] of words.map(termKey).entries())
      if (from.found[i] && !rows.has(word)) rows.set(word, [from, i]);
  };
  add(terms, table);
  add(around, table.words);
  if (first) add(firstWords, await embedTerms(firstWords, options, run));
  const words = [...rows.keys()];
  // Usually the table has just these rows, and a copy would double the memory.
  const isWhole = words.length === terms.length && [...rows.values()].every(([from]) => from === table);
  const matrix = (key: "input" | "context"): Float32Array => {
    if (isWhole) return table[key] as Float32Array;
    return gather(words, dimensions, (word) => {
      const [from, i] = rows.get(word) as [TermTable, number];
      return from[key]?.subarray(i * dimensions, (i + 1) * dimensions);
    });
  };
  const context = table.context && matrix("context");
  const has = (term: string): boolean => rows.has(term) || rows.has(termKey(term));
  const used = pairs.filter(({ head, tail }) => has(head) && has(tail)).length;
  return {
    kind: "embed",
    vectors: new Vectors({ words, input: matrix("input"), context, dimensions, keyedByTerm: true }),
    pairs: { read: pairs.length, used },
    coverage,
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}
