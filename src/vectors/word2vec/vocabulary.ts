import type { Block, NumberArray } from "../../engine/block.js";
import { Engine } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { LONGEST_WORD, WordTable } from "../../generated/assembly/word2vec/count.js";
import { type CorpusKernels, corpusKernels } from "../../generated/corpus.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import { PIECE } from "./text.js";

export interface Vocabulary {
  /** Most frequent first; words that are equally frequent stand in order of first appearance. */
  words: string[];
  counts: Float64Array;
  /** The row of each token that `Counter.add` gave, or −1. */
  rowOfToken: Int32Array;
  /** Words in the corpus, rare ones included. */
  tokens: number;
}

/** Past this the tables, with the smaller ones that they outgrew, would pass 4 GiB. */
const MOST_DISTINCT = 60e6;
const REHASH_STEP = 1 << 18;

/** Numbers and counts the words of a corpus, in tables that grow with the number of distinct words. */
export class Counter {
  private distinct = 0;
  private inLine = false;
  private overlong = 0;
  private counts: Block<Float64Array>;
  private ends: Block<Uint32Array>;
  private spellings: Block<Uint8Array>;
  private slots: Block<Int32Array>;
  private readonly table: Block<Uint8Array>;
  private readonly text: Block<Uint8Array>;
  private readonly tokens: Block<Int32Array>;
  private readonly encoded = new Uint8Array(3 * PIECE + 4);

  private constructor(
    private readonly engine: Engine<CorpusKernels>,
    private readonly kinds: Block<Uint8Array>,
  ) {
    this.counts = engine.alloc(Float64Array, 2 * PIECE);
    this.ends = engine.alloc(Uint32Array, 2 * PIECE);
    this.spellings = engine.alloc(Uint8Array, 16 * PIECE);
    this.slots = engine.alloc(Int32Array, 4 * PIECE);
    this.table = engine.alloc(Uint8Array, WordTable.bytes);
    this.text = engine.alloc(Uint8Array, this.encoded.length);
    this.tokens = engine.alloc(Int32Array, PIECE + 1);
  }

  /** `kinds` has the kind of every code point. */
  static async open(kinds: Uint8Array, run: Run): Promise<Counter> {
    const engine = await Engine.open(corpusKernels, run, { light: true });
    return new Counter(engine, await engine.put(kinds));
  }

  /** The tokens of a piece of text, with 0 for the end of a line. They are good until the next call. */
  async add(piece: string): Promise<Int32Array> {
    const { engine, encoded, table } = this;
    const { written } = new TextEncoder().encodeInto(piece, encoded);
    encoded[written] = 0x20;
    const spelled = (await engine.view(this.ends))[this.distinct];
    await this.makeRoom(this.distinct + piece.length + 1, spelled + written);
    await engine.write(this.text, encoded.subarray(0, written + 1));
    const length = await engine.call("countWords", this.tokens, table, this.text, written, this.kinds, this.inLine);
    this.distinct = await engine.readField(WordTable, table, "words");
    this.overlong = await engine.readField(WordTable, table, "overlong");
    const tokens = await engine.view(this.tokens.subarray(0, length));
    if (length) this.inLine = tokens[length - 1] !== 0;
    return tokens;
  }

  /** The words seen at least `minCount` times, or the `maxWords` most frequent of them, if `check` allows that many. */
  async vocabulary(minCount: number, maxWords: number, check: (words: number) => void): Promise<Vocabulary> {
    const { engine, distinct } = this;
    const counts = await engine.view(this.counts);
    const ends = await engine.view(this.ends);
    const spellings = await engine.view(this.spellings);
    if (this.overlong) {
      engine.run.warn(`Left out ${count(this.overlong, "word")} of more than ${count(LONGEST_WORD, "byte")}.`);
    }
    if (!distinct) throw new RelvecError("The corpus is empty: it has no words. Give a file of plain text.");
    const frequent: number[] = [];
    let [tokens, highest] = [0, 0];
    for (let token = 1; token <= distinct; token++) {
      tokens += counts[token];
      highest = Math.max(highest, counts[token]);
      if (counts[token] >= minCount) frequent.push(token);
    }
    if (!frequent.length) {
      throw new RelvecError(
        `No word of the corpus occurs ${minCount} times: the most frequent of its ${count(tokens, "word")} occurs ${count(highest, "time")}. Lower \`minCount\`, or give more text.`,
      );
    }
    check(Math.min(frequent.length, maxWords));
    const kept = frequent.sort((a, b) => counts[b] - counts[a]).slice(0, maxWords);
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const rowOfToken = new Int32Array(distinct + 1).fill(-1);
    const words: string[] = [];
    for (const token of kept) {
      rowOfToken[token] = words.length;
      words.push(decoder.decode(spellings.subarray(ends[token - 1], ends[token])));
      if (words.length % 8192 === 0) await engine.run.poll();
    }
    return { words, counts: Float64Array.from(kept, (token) => counts[token]), rowOfToken, tokens };
  }

  private async makeRoom(words: number, spellingBytes: number): Promise<void> {
    if (words > MOST_DISTINCT) {
      throw new RelvecError(
        `The corpus has more than ${count(MOST_DISTINCT)} distinct words, too many for WebAssembly's 4 GiB. Remove numbers and identifiers from it, or use less of it.`,
      );
    }
    if (spellingBytes > this.spellings.length) this.spellings = await this.doubled(this.spellings);
    const outgrown = words > this.counts.length;
    if (outgrown) {
      this.counts = await this.doubled(this.counts);
      this.ends = await this.doubled(this.ends);
      this.slots = this.engine.alloc(Int32Array, 2 * this.counts.length);
    }
    const { counts, ends, spellings, slots, overlong } = this;
    const fields = { counts, ends, spellings, slots, slotCount: slots.length, words: this.distinct, overlong };
    await this.engine.write(this.table, WordTable.encode([fields]));
    for (let first = 1; outgrown && first <= this.distinct; first += REHASH_STEP) {
      const last = Math.min(this.distinct, first + REHASH_STEP - 1);
      await this.engine.call("rehash", this.table, first, last);
    }
  }

  private async doubled<T extends NumberArray>(block: Block<T>): Promise<Block<T>> {
    const larger = this.engine.alloc(block.type, 2 * block.length);
    await this.engine.write(larger, await this.engine.view(block));
    return larger;
  }
}
