// What clustering and searching share: the choice of a method, and the way from pairs to rows of a table of vectors.

import type { IndexedPairs } from "../../dataset/triples.js";
import { Dictionary, indexPairs, type Triples } from "../../dataset/triples.js";
import type { Run, RunOptions } from "../../engine/run.js";
import type { Pair } from "../../pairs/pair.js";
import { indicesWhere } from "../../util/arrays.js";
import { oneOf, RelvecError } from "../../util/errors.js";
import { seedOf } from "../../util/random.js";
import { checkCoverage } from "../../vectors/lookup/coverage.js";
import type { TermTable } from "../../vectors/table.js";
import { embedTerms, type VectorOptions } from "../../vectors/terms.js";
import { MEASURES, type Measure, needsContext } from "../upgma/measures.js";

export interface MethodOptions {
  /** One of the paper's similarities, on centred vectors. Default: relvec's own method. */
  measure?: Measure;
  /** Raw vectors and strict look-up. The measure then defaults to `in-out-add`, or `add` without output vectors. */
  paper?: boolean;
  seed?: number;
}

export type PairOptions = MethodOptions & VectorOptions & RunOptions;

/** With no measure, it is the default method. */
export interface Method {
  measure?: Measure;
  paper: boolean;
  seed: number;
}

export function methodOf(options: MethodOptions, hasContext: boolean): Method {
  const { paper = false } = options;
  const measure = options.measure ?? (paper ? (hasContext ? "in-out-add" : "add") : undefined);
  return {
    measure: measure === undefined ? measure : oneOf("measure", measure, MEASURES),
    paper,
    seed: seedOf(options),
  };
}

export function checkPairs(pairs: readonly Pair[]): void {
  if (!Array.isArray(pairs)) throw new RelvecError("Expected an array of pairs, such as readPairs gives.");
}

export interface EmbeddedPairs extends Pick<Awaited<ReturnType<typeof embedTerms>>, "coverage" | "recipe"> {
  triples: Triples;
  terms: string[];
  relations: string[];
  table: TermTable;
}

export async function embedPairs(
  pairs: readonly Pair[],
  options: PairOptions & { labels?: ReadonlyMap<string, string> },
  run: Run,
): Promise<EmbeddedPairs> {
  const { measure } = methodOf(options, true);
  run.stage("index");
  const [terms, relations] = [new Dictionary(), new Dictionary()];
  const triples = await indexPairs(pairs, terms, relations, run);
  const context = !measure || needsContext(measure);
  const { coverage, recipe, ...table } = await embedTerms(terms.names, { ...options, context }, run);
  checkCoverage(coverage, run);
  return { triples, terms: terms.names, relations: relations.names, table, coverage, recipe };
}

/** The pairs that have a vector for both terms. */
export function usableRows({ found }: TermTable, { heads, tails }: IndexedPairs): Int32Array {
  return indicesWhere(heads.length, (i) => found[heads[i]] && found[tails[i]]);
}
