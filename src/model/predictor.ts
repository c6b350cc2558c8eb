// Scores pairs of terms with a model. It keeps a bounded number of terms ready, so memory does not grow with the input.

import { isUsable } from "../dataset/triples.js";
import { Run } from "../engine/run.js";
import type { Scored, Scorer } from "../methods/learner.js";
import { filesOf } from "../pairs/origin.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import { argmax } from "../util/arrays.js";
import { count, quote } from "../util/text.js";
import { addCoverage, type Coverage, checkCoverage } from "../vectors/lookup/coverage.js";
import type { ModelContent } from "./content.js";
import { batchFor, openScorer } from "./scorers.js";
import type { Vocabulary } from "./vocabulary.js";

/** About how many values the terms that are kept ready may take: 256 MiB, or 8 MiB for a few pairs at a time. */
const KEPT_VALUES = { full: 2 ** 26, light: 2 ** 21 };
const MOST_SLOTS = 2 ** 18;

export interface ScoredBatch extends Scored {
  /** 1 for each pair of which the model knows enough. */
  usable: Uint8Array;
  /** With `eitherOrder`: 1 for each pair whose scores are those of its reverse. */
  reversed?: Uint8Array;
}

export class Predictor {
  /** The most pairs that `score` takes. */
  readonly batch: number;
  /** Of the terms that were looked up since `report`. One that had been forgotten counts again. */
  coverage: Coverage | undefined;
  private changed = { count: 0, example: "" };
  private readonly slots = new Map<string, number>();
  /** For each slot, whether the model knows anything of its term. */
  private readonly known: Uint8Array;
  private labels: ReadonlyMap<string, string> | undefined;

  private constructor(
    private readonly content: ModelContent,
    private readonly vocabulary: Vocabulary,
    private readonly scorer: Scorer,
    capacity: number,
  ) {
    this.known = new Uint8Array(capacity);
    this.batch = Math.min(batchFor(content.relations.length), capacity >> 2);
  }

  static async open(content: ModelContent, vocabulary: Vocabulary, light: boolean, run: Run): Promise<Predictor> {
    const { fitted, recipe, relations } = content;
    const width = (fitted.settings as { hidden?: number[] }).hidden?.[0] ?? relations.length;
    const room = KEPT_VALUES[light ? "light" : "full"] / (recipe.dimensions + 2 * width);
    const slots = Math.max(4, Math.min(MOST_SLOTS, Math.floor(room)));
    return new Predictor(content, vocabulary, await openScorer(fitted, { slots, light }, run), slots);
  }

  /** Scores the pairs, `batch` at a time. `first` is the index of a batch's first pair. */
  async score(
    pairs: readonly Pair[],
    eitherOrder: boolean,
    run: Run,
    take: (scored: ScoredBatch, first: number) => void,
    labels = filesOf(pairs)?.labels,
  ): Promise<void> {
    if (labels !== this.labels) this.slots.clear();
    this.labels = labels;
    for (let first = 0; first < pairs.length; first += this.batch) {
      const [heads, tails] = await this.place(pairs, first, Math.min(this.batch, pairs.length - first), run);
      const usable = new Uint8Array(heads.length);
      const { known } = this;
      for (let i = 0; i < usable.length; i++) {
        usable[i] = Number(isUsable(known[heads[i]], known[tails[i]], this.content.needsBothVectors));
      }
      const scored = await this.scorer.score(heads, tails, run);
      const reversed = eitherOrder
        ? takeBetter(scored, await this.scorer.score(tails, heads, run), heads.length)
        : undefined;
      take({ ...scored, usable, reversed }, first);
    }
  }

  /** Warns of the terms that had no vector, or another than in training, and starts counting anew. */
  report(run: Run): Coverage | undefined {
    const { coverage, changed } = this;
    [this.coverage, this.changed] = [undefined, { count: 0, example: "" }];
    if (!coverage) return undefined;
    checkCoverage(coverage, run, { refuse: false });
    if (changed.count) {
      run.warn(
        `${coverage.vectors} gives ${count(changed.count, "term")} another vector than in training, such as ${quote(changed.example)}.`,
      );
    }
    // The next call must hear of these terms too.
    if (changed.count || coverage.missing.count || coverage.partial.count) this.slots.clear();
    return coverage;
  }

  close(): void {
    this.scorer.close();
  }

  /** The slots of the heads and tails of `n` pairs, filled. */
  private async place(pairs: readonly Pair[], first: number, n: number, run: Run): Promise<[Int32Array, Int32Array]> {
    const { slots, known } = this;
    if (slots.size + 2 * n > known.length) slots.clear();
    const start = slots.size;
    const fresh = new Map<string, number>();
    const slotOf = (term: string): number =>
      slots.get(term) ?? fresh.get(term) ?? start + fresh.set(term, start + fresh.size).size - 1;
    const [heads, tails] = [new Int32Array(n), new Int32Array(n)];
    for (let i = 0; i < n; i++) {
      const pair = pairs[first + i];
      checkPair(pair, first + i);
      heads[i] = slotOf(pair.head);
      tails[i] = slotOf(pair.tail);
    }
    if (!fresh.size) return [heads, tails];

    // A term that was cut from a block of the input would keep all of that block in memory.
    const terms = structuredClone([...fresh.keys()]);
    const { trainingRows, changed, coverage, ...table } = await this.vocabulary.resolve(terms, this.labels, run);
    await this.scorer.setTerms(start, table, trainingRows, run);
    const graph = this.content.features.includes("graph");
    terms.forEach((term, i) => {
      slots.set(term, start + i);
      known[start + i] = table.found[i] || Number(graph && trainingRows[i] >= 0);
    });
    this.coverage = addCoverage(this.coverage, coverage);
    this.changed = { count: this.changed.count + changed.length, example: this.changed.example || changed[0] };
    return [heads, tails];
  }
}

/** Refuses what `train` would, unless the graph has stood in for the vectors. `answered` is a share of the pairs. */
export function refusePoorCoverage({ features }: ModelContent, coverage: Coverage, answered: number): void {
  if (!features.includes("graph") || answered < 0.5 || coverage.collapsed.count) checkCoverage(coverage, new Run());
}

/** Overwrites `forward` for each pair whose reverse is the more plausible or, without plausibility, the more certain. */
function takeBetter(forward: Scored, backward: Scored, pairs: number): Uint8Array {
  const relations = forward.probabilities.length / pairs;
  const merit = ({ asTyped, probabilities }: Scored, i: number): number =>
    asTyped?.[i] ?? probabilities[i * relations + argmax(probabilities, i * relations, (i + 1) * relations)];
  return new Uint8Array(pairs).map((_, i) => {
    if (!(merit(backward, i) > merit(forward, i))) return 0;
    forward.probabilities.set(backward.probabilities.subarray(i * relations, (i + 1) * relations), i * relations);
    if (forward.plausibility && backward.plausibility) forward.plausibility[i] = backward.plausibility[i];
    return 1;
  });
}
