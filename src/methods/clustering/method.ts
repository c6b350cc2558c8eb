// The choice of a method, which clustering and searching share.
import type { RowRules } from "../../dataset/dataset.js";
import type { RunOptions } from "../../engine/run.js";
import { seedOf } from "../../util/random.js";
import type { VectorOptions } from "../../vectors/terms.js";
import { type Measure, needsContext } from "../upgma/measures.js";

export interface MethodOptions {
  /** One of the paper's similarities, on centred vectors. Default: relvec's own method. */
  measure?: Measure;
  /** Raw vectors and strict look-up. The measure then defaults to `in-out-add`, or `add` without output vectors. */
  paper?: boolean;
  /** `false` leaves out the rows' sentences, which the default method reads. */
  sentences?: boolean;
  seed?: number;
}

export type PairOptions = MethodOptions & VectorOptions & RunOptions;

/** With no measure, it is the default method. */
export interface ClusterMethod {
  measure?: Measure;
  /** Whether a measure compares vectors that are centred on the terms, or as they are. */
  centred: boolean;
  seed: number;
}

export function methodOf(options: MethodOptions, hasContext: boolean): ClusterMethod {
  const { paper = false } = options;
  const measure = options.measure ?? (paper ? (hasContext ? "in-out-add" : "add") : undefined);
  return { measure, centred: !paper, seed: seedOf(options) };
}

/** What a method asks of its rows. */
export function rowRulesOf(options: MethodOptions): RowRules {
  const { measure } = methodOf(options, true);
  const context = !measure || needsContext(measure);
  return {
    keepUnlabelled: true,
    mergeRepeats: false,
    needsBothVectors: Boolean(measure),
    scoreUnusable: false,
    context,
    sentences: !measure && options.sentences !== false,
  };
}
