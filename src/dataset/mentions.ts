// Mentions: pairs in their sentences. Only the words near the two terms are kept.
import type { Run } from "../engine/run.js";
import { AROUND, MOST_BETWEEN, MOST_TERM_WORDS } from "../generated/assembly/mentions.js";
import { fileOf, lineOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { count, quote } from "../util/text.js";
import { type Located, locate, sentenceOf } from "./sentence.js";
import type { Mentions } from "./tokens.js";
import { Dictionary } from "./triples.js";

/** Some rows, and the first of them in words. */
interface Tally {
  rows: number;
  example: string;
}

/** Finds rows' terms in their sentences, and keeps count of the rows where that went wrong. */
export class Locator {
  private readonly lost: Tally = { rows: 0, example: "" };
  private readonly inexact: Tally = { rows: 0, example: "" };

  constructor(readonly labelOf?: (term: string) => string | undefined) {}

  /** `original` knows its line, where `pair` is a copy. */
  locate(pair: Pair, original = pair): Located | undefined {
    const sentence = sentenceOf(pair);
    if (!sentence) return undefined;
    const located = locate(pair, sentence, this.labelOf);
    const tally = located ? located.inexact && this.inexact : this.lost;
    if (tally && tally.rows++ === 0) {
      const place = lineOf(original) ? ` on line ${lineOf(original)} of ${fileOf(original)?.name}` : "";
      tally.example = `such as ${quote(pair.head)} and ${quote(pair.tail)}${place}`;
    }
    return located;
  }

  /** Warns, and starts counting anew. */
  report(run: Run): void {
    const { lost, inexact } = this;
    if (lost.rows) {
      run.warn(
        `In ${count(lost.rows, "row")} a term was not found in the sentence, ${lost.example}. Only the terms count there. Mark them with <e1> and <e2>, or give head_start and tail_start.`,
      );
    }
    if (inexact.rows) {
      run.warn(
        `In ${count(inexact.rows, "row")} an offset misses its term, ${inexact.example}. The nearest occurrence was taken, or else the word at the offset. Offsets count characters from 0; give head_end and tail_end where the text has other words.`,
      );
    }
    lost.rows = inexact.rows = 0;
  }
}

export class MentionList {
  private readonly tokens: number[] = [];
  private readonly records: number[] = [];
  private length = 0;

  constructor(readonly words: Dictionary = new Dictionary()) {}

  /** Returns the mention's index. */
  add({ tokens, head, tail }: Located): number {
    const tailFirst = tail[0] < head[0];
    const [first, second] = tailFirst ? [tail, head] : [head, tail];
    const copy = (start: number, end: number): number => {
      for (let i = Math.max(0, start); i < Math.min(end, tokens.length); i++) this.tokens.push(this.wordAt(tokens[i]));
      return this.tokens.length;
    };
    const gap = second[0] - first[1];
    const half = MOST_BETWEEN / 2;
    this.records.push(this.tokens.length, copy(first[0] - AROUND, first[0]));
    this.records.push(copy(Math.max(first[0], first[1] - MOST_TERM_WORDS), first[1]));
    if (gap > MOST_BETWEEN) copy(first[1], first[1] + half);
    this.records.push(copy(gap > MOST_BETWEEN ? second[0] - half : first[1], second[0]));
    this.records.push(copy(Math.max(second[0], second[1] - MOST_TERM_WORDS), second[1]));
    const end = Math.max(first[1], second[1]);
    this.records.push(copy(end, end + AROUND), gap, Number(tailFirst));
    return this.length++;
  }

  private wordAt(token: string): number {
    const index = this.words.indexOf(token);
    // A long word that was cut from a sentence would keep all of it in memory.
    return index >= 0 ? index : this.words.add(token.length > 12 ? structuredClone(token) : token);
  }

  /** `table` has a row for each of `words`. */
  withVectors(table: Mentions["table"]): Mentions {
    return {
      words: this.words.names,
      table,
      tokens: new Int32Array(this.tokens),
      records: new Int32Array(this.records),
    };
  }
}

/** Numbers a job's sentences and mentions, so that equal ones have equal numbers. */
export class MentionIndex {
  readonly list = new MentionList();
  private readonly sentences = new Dictionary();
  private readonly places = new Map<string, number>();
  private latest: { tokens?: string[]; sentence: number } = { sentence: -1 };

  constructor(readonly locator: Locator) {}

  /** Both are −1 for a row that is no mention. */
  add(pair: Pair): [mention: number, sentence: number] {
    const located = this.locator.locate(pair);
    if (!located) return [-1, -1];
    const { tokens, head, tail } = located;
    if (this.latest.tokens !== tokens) this.latest = { tokens, sentence: this.sentences.add(tokens.join(" ")) };
    const { sentence } = this.latest;
    const place = `${sentence} ${head} ${tail}`;
    if (!this.places.has(place)) this.places.set(place, this.list.add(located));
    return [this.places.get(place) as number, sentence];
  }
}

/** An index for these pairs' mentions, if any has a sentence. `labels` are the texts of identifiers. */
export function mentionIndexFor(pairs: readonly Pair[], labels: ReadonlyMap<string, string>): MentionIndex | undefined {
  return pairs.some(sentenceOf) ? new MentionIndex(new Locator((term) => labels.get(term))) : undefined;
}
