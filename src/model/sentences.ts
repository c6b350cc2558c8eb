// The mentions of a batch of pairs, for a model that reads them. A page loads this file only for such a model.
import { Locator, MentionList } from "../dataset/mentions.js";
import type { Run } from "../engine/run.js";
import type { MentionBatch } from "../methods/learner.js";
import { mentionKeys } from "../methods/mentions.js";
import type { Pair } from "../pairs/pair.js";
import type { Vocabulary } from "./vocabulary.js";

/** About how many values the vectors of the words that are kept may take: 64 MiB. */
const KEPT_VALUES = 2 ** 24;
const VALUES_OF_A_KEY = 64;

export class SentenceReader {
  readonly locator: Locator;
  /** A word that has no vector has zeros. */
  private readonly kept = new Map<string, Float32Array>();

  constructor(private readonly vocabulary: Vocabulary) {
    this.locator = new Locator((term) => vocabulary.labelOf(term));
  }

  /** Undefined if none of the pairs is a mention. */
  async read(pairs: readonly Pair[], run: Run): Promise<MentionBatch | undefined> {
    const list = new MentionList();
    const indices = Int32Array.from(pairs, (pair) => {
      const located = this.locator.locate(pair);
      return located ? list.add(located) : -1;
    });
    const { names: words } = list.words;
    if (!words.length) return undefined;
    const { kept } = this;
    const { dimensions } = this.vocabulary.embedder;
    if (kept.size * (dimensions + VALUES_OF_A_KEY) > KEPT_VALUES) kept.clear();
    // A word that was cut from a sentence would keep all of it in memory.
    const fresh = structuredClone(words.filter((word) => !kept.has(word)));
    if (fresh.length) {
      const { input } = await this.vocabulary.embedWords(fresh, run);
      for (const [i, word] of fresh.entries()) kept.set(word, input.subarray(i * dimensions, (i + 1) * dimensions));
    }
    const input = new Float32Array(words.length * dimensions);
    for (const [i, word] of words.entries()) input.set(kept.get(word) as Float32Array, i * dimensions);
    return { mentions: list.withVectors({ dimensions, input }), keys: mentionKeys(indices) };
  }
}
