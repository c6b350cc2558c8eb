// The mentions of a batch of pairs, for a model that reads them. A page loads this file only for such a model.
import { Locator, MentionList } from "../dataset/mentions.js";
import { Dictionary } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { MentionBatch } from "../methods/learner.js";
import { mentionKeys } from "../methods/mentions.js";
import type { Pair } from "../pairs/pair.js";
import { joined } from "../util/arrays.js";
import type { Vocabulary } from "./vocabulary.js";

export class SentenceReader {
  readonly locator: Locator;
  /** The words that have been met, and the vectors of the first `embedded` of them, with room for more. */
  private words = new Dictionary();
  private input = new Float32Array();
  private embedded = 0;

  /** Past `most` words, it starts again with none. */
  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly most: number,
  ) {
    this.locator = new Locator((term) => vocabulary.labelOf(term));
  }

  /** Undefined if none of the pairs is a mention. */
  async read(pairs: readonly Pair[], originals: readonly Pair[], run: Run): Promise<MentionBatch | undefined> {
    if (this.words.names.length > this.most) [this.words, this.embedded] = [new Dictionary(), 0];
    const list = new MentionList(this.words);
    const indices = new Int32Array(pairs.length).map((_, i) => {
      const located = this.locator.locate(pairs[i], originals[i]);
      return located ? list.add(located) : -1;
    });
    if (indices.every((index) => index < 0)) return undefined;
    const { names } = this.words;
    const { dimensions } = this.vocabulary.embedder;
    if (names.length > this.embedded) {
      const fresh = await this.vocabulary.embedWords(names.slice(this.embedded), run);
      const needed = names.length * dimensions;
      if (needed > this.input.length) this.input = joined(this.input, new Float32Array(needed));
      this.input.set(fresh.input, this.embedded * dimensions);
      this.embedded = names.length;
    }
    return { mentions: list.withVectors({ dimensions, input: this.input }), keys: mentionKeys(indices) };
  }
}
