// Scores pairs of terms with a model. It keeps a bounded number of terms ready, so memory does not grow with the input.

import { isUsable, type Triples } from "../dataset/triples.js";
import { Run } from "../engine/run.js";
import { blocksOf } from "../methods/features.js";
import type { MentionBatch, Scored, Scorer } from "../methods/learner.js";
import { reversedKeys } from "../methods/mentions.js";
import { filesOf, type PairFile } from "../pairs/origin.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import { argmax } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { count, quote } from "../util/text.js";
import { addCoverage, type Coverage, checkCoverage } from "../vectors/lookup/coverage.js";
import { usesNoVectors } from "../vectors/recipe.js";
import type { ModelContent } from "./content.js";
import { KINDS, trainingTriples } from "./kinds.js";
import { batchFor, openScorer } from "./scorers.js";
import type { SentenceReader } from "./sentences.js";
import type { Vocabulary } from "./vocabulary.js";

/** About how many values the terms that are kept ready may take: 256 MiB, or 8 MiB for a few pairs at a time. */
const KEPT_VALUES = { full: 2 ** 26, light: 2 ** 21 };
const MOST_SLOTS = 2 ** 18;
/**
 * With an unknown term and no sentence, this share of a pair's probability is spread evenly. Given a nonsense head or tail, both
 * classifiers were mostly 0.01 to 0.1 too sure on rows held out of SemEval, BLESS and WN18RR's training file.
 */
const DOUBT = 0.1;

export interface ScoredBatch extends Scored {
  /** 1 for each pair of which the model knows enough. */
  usable: Uint8Array;
  /** 1 for each term of which it knows anything. */
  knowsHead: Uint8Array;
  knowsTail: Uint8Array;
  /** Not negative for each pair whose sentence was read. */
  mentionKeys?: Int32Array;
  /** With `eitherOrder`: 1 for each pair whose scores are those of its reverse. */
  reversed?: Uint8Array;
}

export class Predictor {
  /** The most pairs that `score` takes. */
  readonly batch: number;
  /** Of the terms that were looked up since `report`. One that had been forgotten counts again. */
  coverage: Coverage | undefined;
  private changed = { count: 0, example: "" };
  /** One of the terms that need the text that they were trained with. */
  private textless: string | undefined;
  private readonly slots = new Map<string, number>();
  /** For each slot: whether its term has a vector, and its index in the model's graph, or −1. */
  private readonly found: Uint8Array;
  private readonly nodes: Int32Array;
  /** The relations that the graph states, by head · terms + tail. */
  private stated: Map<number, number[]> | undefined;
  private file: PairFile | undefined;

  private constructor(
    private readonly content: ModelContent,
    readonly vocabulary: Vocabulary,
    private readonly scorer: Scorer,
    capacity: number,
    private readonly sentences?: SentenceReader,
  ) {
    this.found = new Uint8Array(capacity);
    this.nodes = new Int32Array(capacity);
    this.batch = Math.min(batchFor(content.relations.length), capacity >> 2);
  }

  static async open(content: ModelContent, vocabulary: Vocabulary, light: boolean, run: Run): Promise<Predictor> {
    const { fitted, recipe, relations } = content;
    const width = KINDS[fitted.kind].slotWidth?.(fitted) ?? 2 * relations.length;
    const room = KEPT_VALUES[light ? "light" : "full"] / (recipe.dimensions + width);
    const slots = Math.max(4, Math.min(MOST_SLOTS, Math.floor(room)));
    const sentences = content.features.includes("sentence")
      ? new (await import("./sentences.js")).SentenceReader(vocabulary, slots)
      : undefined;
    return new Predictor(content, vocabulary, await openScorer(fitted, { slots, light }, run), slots, sentences);
  }

  /** Scores the pairs, `batch` at a time. `first` is the index of a batch's first pair. Copies have no file or line, but `originals` do. */
  async score(
    pairs: readonly Pair[],
    { eitherOrder, excludeStated }: { eitherOrder?: boolean; excludeStated?: boolean },
    run: Run,
    take: (scored: ScoredBatch, first: number) => void,
    originals = pairs,
  ): Promise<void> {
    const file = filesOf(originals);
    if (file?.labels !== this.file?.labels) this.slots.clear();
    this.file = file;
    for (let first = 0; first < pairs.length; first += this.batch) {
      const [heads, tails] = await this.place(pairs, first, Math.min(this.batch, pairs.length - first), run);
      const end = first + this.batch;
      const read = await this.sentences?.read(pairs.slice(first, end), originals.slice(first, end), run);
      const scoreWay = async (from: Int32Array, to: Int32Array, mentions?: MentionBatch): Promise<Scored> => {
        const scored = checkScores(await this.scorer.score(from, to, run, mentions));
        if (excludeStated) this.setAsideStated(scored, from, to);
        return scored;
      };
      const scored = await scoreWay(heads, tails, read);
      const backward =
        eitherOrder && (await scoreWay(tails, heads, read && { ...read, keys: reversedKeys(read.keys) }));
      const reversed = backward ? takeBetter(scored, backward, heads.length) : undefined;
      const own = { ...scored, reversed, mentionKeys: read?.keys };
      const batch = { ...own, ...this.knowledge(heads, tails, own, excludeStated) };
      doubtUnknown(batch);
      take(batch, first);
    }
  }

  private knowledge(
    heads: Int32Array,
    tails: Int32Array,
    { probabilities, mentionKeys }: Pick<ScoredBatch, "probabilities" | "mentionKeys">,
    excludeStated = false,
  ) {
    const { found, nodes } = this;
    const { fitted, features, needsBothVectors, relations } = this.content;
    // A network of the graph alone answers for a term that has only a vector, but learns nothing from it.
    const readsVectors = fitted.kind === "centroids" || blocksOf(features).length > 0;
    const [usable, knowsHead, knowsTail] = [0, 1, 2].map(() => new Uint8Array(heads.length));
    const placed = (slot: number): boolean => found[slot] > 0 || nodes[slot] >= 0;
    for (let i = 0, n = relations.length; i < heads.length; i++) {
      const anyLeft = !excludeStated || probabilities.subarray(i * n, (i + 1) * n).some(Boolean);
      const read = mentionKeys !== undefined && mentionKeys[i] >= 0;
      usable[i] = Number(anyLeft && (read || isUsable(placed(heads[i]), placed(tails[i]), needsBothVectors)));
      knowsHead[i] = Number(readsVectors ? placed(heads[i]) : nodes[heads[i]] >= 0);
      knowsTail[i] = Number(readsVectors ? placed(tails[i]) : nodes[tails[i]] >= 0);
    }
    return { usable, knowsHead, knowsTail };
  }

  /** Gives the relations that the graph states for each pair no probability, and scales up the rest. */
  private setAsideStated({ probabilities }: Scored, heads: Int32Array, tails: Int32Array): void {
    const { terms, relations } = this.content;
    this.stated ??= relationsByPair(trainingTriples(this.content) as Triples, terms.length);
    for (let i = 0, n = relations.length; i < heads.length; i++) {
      const [head, tail] = [this.nodes[heads[i]], this.nodes[tails[i]]];
      const stated = head >= 0 && tail >= 0 && this.stated.get(head * terms.length + tail);
      if (!stated) continue;
      const own = probabilities.subarray(i * n, (i + 1) * n);
      for (const relation of stated) own[relation] = 0;
      const rest = own.reduce((sum, probability) => sum + probability);
      if (rest) own.set(own.map((probability) => probability / rest));
    }
  }

  /** Warns of the terms that had no vector, or another than in training, and starts counting anew. */
  report(run: Run): Coverage | undefined {
    const { coverage, changed, textless } = this;
    [this.coverage, this.changed, this.textless] = [undefined, { count: 0, example: "" }, undefined];
    this.sentences?.locator.report(run);
    if (!coverage) return undefined;
    checkCoverage(coverage, run, { refuse: false });
    if (changed.count) {
      run.warn(
        `${coverage.vectors} gives ${count(changed.count, "term")} another vector than in training, such as ${quote(changed.example)}.`,
      );
    }
    if (textless) {
      run.warn(
        `The model was saved without its labels and texts, so terms such as ${quote(textless)} are unknown. Give their texts with \`terms\`, or write the texts as the terms.`,
      );
    }
    // The next call must hear of these terms too.
    if (textless || changed.count || coverage.missing.count || coverage.partial.count) this.slots.clear();
    return coverage;
  }

  close(): void {
    this.scorer.close();
  }

  /** The slots of the heads and tails of `n` pairs, filled. */
  private async place(pairs: readonly Pair[], first: number, n: number, run: Run): Promise<[Int32Array, Int32Array]> {
    const { slots } = this;
    if (slots.size + 2 * n > this.found.length) slots.clear();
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
    const { trainingRows, changed, textless, coverage, ...table } = await this.vocabulary.resolve(
      terms,
      this.file,
      run,
    );
    await this.scorer.setTerms(start, table, trainingRows, run);
    for (const [i, term] of terms.entries()) slots.set(term, start + i);
    this.found.set(table.found, start);
    this.nodes.set(trainingTriples(this.content) ? trainingRows : trainingRows.map(() => -1), start);
    this.textless ??= textless[0];
    this.coverage = addCoverage(this.coverage, coverage);
    this.changed = { count: this.changed.count + changed.length, example: this.changed.example || changed[0] };
    return [heads, tails];
  }
}

function doubtUnknown({ probabilities, knowsHead, knowsTail, mentionKeys }: ScoredBatch): void {
  const n = probabilities.length / knowsHead.length;
  for (let i = 0; i < knowsHead.length; i++) {
    if ((knowsHead[i] && knowsTail[i]) || (mentionKeys && mentionKeys[i] >= 0)) continue;
    for (let at = i * n; at < (i + 1) * n; at++) probabilities[at] += DOUBT * (1 / n - probabilities[at]);
  }
}

function relationsByPair({ heads, tails, relations }: Triples, terms: number): Map<number, number[]> {
  const stated = new Map<number, number[]>();
  relations.forEach((relation, i) => {
    const pair = heads[i] * terms + tails[i];
    if (!stated.get(pair)?.push(relation)) stated.set(pair, [relation]);
  });
  return stated;
}

/** Finite weights and vectors can still overflow. */
function checkScores(scored: Scored): Scored {
  for (const values of [scored.probabilities, scored.plausibility ?? []]) {
    for (let i = 0; i < values.length; i++) {
      if (values[i] >= 0 && values[i] < 1.001) continue;
      throw new RelvecError("The model cannot score these pairs: its values, or those of the vectors, are too large.");
    }
  }
  return scored;
}

/** Refuses vectors that know next to no term, unless the graph or the sentences stood in. `answered` is a share of the pairs. */
export function refusePoorCoverage({ features, recipe }: ModelContent, coverage: Coverage, answered: number): void {
  const standsIn = features.includes("sentence") || (features.includes("graph") && !coverage.collapsed.count);
  if (usesNoVectors(recipe) || (standsIn && answered >= 0.5)) return;
  checkCoverage(coverage, new Run(), { lenient: true });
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
