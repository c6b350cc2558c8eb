// What the words around a pair say: blocks of their vectors, and hashes of their n-grams. Saved models rest on both.
// A mention goes by its key: twice its index, plus 1 if its head and tail are to change places.
import { Ints, Pointer } from "./pointer";
import { randomBits, randomUnit } from "./random";
import { at, axpy, norm, normalise, row, scale } from "./vector";

/** The most words that are kept outside each end, of each term, and between the terms. */
export const AROUND: i32 = 12;
export const MOST_TERM_WORDS: i32 = 6;
export const MOST_BETWEEN: i32 = 24;

/** Where each part starts among the tokens: the words before, one term, the words between, the other, those after. */
@unmanaged
export class Mention {
  before: i32;
  first: i32;
  between: i32;
  second: i32;
  after: i32;
  end: i32;
  /** The words between the terms in the whole sentence: negative if they overlap. */
  gap: i32;
  tailFirst: i32;
}


@unmanaged
export class Mentions {
  records: usize;
  tokens: Ints;
  dimensions: i32;
  /** [words × dimensions]: centred unit vectors. */
  vectors: usize;
  /** [words × WORD_HASHES]: the hash of each word, of its ending and of its stem. As i32, the optimiser would load them with their sign. */
  hashes: Pointer<u32>;


  @inline at(key: i32): Mention {
    return changetype<Mention>(this.records + <usize>(key >> 1) * offsetof<Mention>());
  }

  /** out[dimensions] += the vectors of the tokens from `start` up to `end`. */
  addWords(out: usize, start: i32, end: i32): void {
    for (let i = start; i < end; i++) axpy(out, 1, row(this.vectors, this.tokens[i], this.dimensions), this.dimensions);
  }

  /** The hash of a token, or 0 if it is not among those from `start` up to `end`. */
  @inline hash(token: i32, start: i32, end: i32): u32 {
    return token >= start && token < end ? this.hashesOf(token)[0] : 0;
  }


  @inline hashesOf(token: i32): Pointer<u32> {
    return this.hashes.from(WORD_HASHES * this.tokens[token]);
  }
}

export const WORD_HASHES: i32 = 3;
/** The last and the first letters of a word, which stand for its grammar and its meaning. */
const ENDING = 3;
const STEM = 5;
const UNKNOWN_LENGTH: f32 = 0.25;

/**
 * Writes hashes[count × WORD_HASHES] of words whose UTF-16 lies in `text` up to ends[count], and centres vectors[count × n] on mean[n].
 * A word or a sign that has no vector gets a short random one, always the same.
 */
export function prepareWords(
  vectors: usize,
  hashes: Pointer<u32>,
  text: Pointer<u16>,
  ends: Ints,
  count: i32,
  mean: usize,
  n: i32,
): void {
  for (let word = 0, i = 0; word < count; word++) {
    let whole: u32 = 0;
    let ending: u32 = 0;
    const own = hashes.from(WORD_HASHES * word);
    for (const start = i; i < ends[word]; i++) {
      // All numbers of one length are one word.
      const unit: u32 = <u32>text[i] - 48 < 10 ? 48 : text[i];
      whole = randomBits(whole, unit);
      if (i - start < STEM) own[2] = whole;
      if (ends[word] - i <= ENDING) ending = randomBits(ending, unit);
    }
    own[0] = whole;
    own[1] = ending;
    const vector = row(vectors, word, n);
    const known = normalise(vector, vector, n) > 0;
    if (known) axpy(vector, -1, mean, n);
    else for (let j = 0; j < n; j++) store<f32>(at<f32>(vector, j), randomUnit(whole, j) - 0.5);
    normalise(vector, vector, n);
    if (!known) scale(vector, UNKNOWN_LENGTH, vector, n);
  }
}

/** x[n] = 0. On shared memory, `memory.fill` is several times slower. */
export function clearFloats(x: usize, n: i32): void {
  for (; n >= 4; n -= 4, x += 16) v128.store(x, i32x4.splat(0));
  for (; n > 0; n--, x += 4) store<u32>(x, 0);
}

export enum WordBlock {
  Between,
  /** The words between that are next to the head, and to the tail. */
  NearHead,
  NearTail,
  /** The words next to the two outer ends. */
  Outside,
  /** All the words outside them. */
  Around,
  /** The last word of each term, which mostly says what kind of thing it is. */
  HeadWord,
  TailWord,
}
export const WORD_BLOCKS: i32 = 7;
const NEAR = 2;

/** out[dimensions] = the sum of a block's words, scaled to `length`. It is zero for a key of −1. */
export function writeBlock(out: usize, mentions: Mentions, key: i32, block: WordBlock, length: f32): void {
  const n = mentions.dimensions;
  clearFloats(out, n);
  if (key < 0) return;
  const m = mentions.at(key);
  const tailFirst = m.tailFirst != (key & 1);
  if (block == WordBlock.Between) {
    mentions.addWords(out, m.between, m.second);
  } else if (block >= WordBlock.HeadWord) {
    const end = (block == WordBlock.HeadWord) != tailFirst ? m.between : m.after;
    mentions.addWords(out, end - 1, end);
  } else if (block >= WordBlock.Outside) {
    const reach = block == WordBlock.Outside ? NEAR : AROUND;
    mentions.addWords(out, max(m.before, m.first - reach), m.first);
    mentions.addWords(out, m.after, min(m.end, m.after + reach));
  } else if ((block == WordBlock.NearHead) != tailFirst) {
    mentions.addWords(out, m.between, min(m.second, m.between + NEAR));
  } else {
    mentions.addWords(out, max(m.between, m.second - NEAR), m.second);
  }
  const size = norm(out, n);
  if (size > 0) scale(out, length / size, out, n);
}

/** Kinds of n-gram. After the first two, each takes two numbers: for the two orders of the terms, or for the head and the tail. */
enum Kind {
  Stem = 0,
  Word = 1,
  DirectedWord = 2,
  Bigram = 4,
  Distance = 6,
  TermWord = 8,
  TermEnding = 10,
  TermLength = 12,
  /** The two words before the first term. */
  Opening = 14,
  /** The first and the last word between. */
  Ends = 16,
  /** From here on, a word at a fixed place. */
  Place = 18,
}

export const MOST_NGRAMS: i32 = 4 * MOST_BETWEEN + 2 * MOST_TERM_WORDS + 14;


@inline
function ngram(kind: u32, a: u32, b: u32 = 0): i32 {
  return randomBits(a + kind * 0x9e3779b9, b) >> 1;
}

/** Writes the hashes of a mention's n-grams, which are not negative, to out[MOST_NGRAMS]. Returns their number. */
export function hashNgrams(out: Ints, mentions: Mentions, key: i32): i32 {
  const m = mentions.at(key);
  const order = m.tailFirst ^ (key & 1);
  let n = 0;
  for (let i = m.between; i <= m.second; i++) {
    const word = mentions.hash(i, m.between, m.second);
    out[n++] = ngram(Kind.Bigram + order, mentions.hash(i - 1, m.between, m.second), word);
    if (i == m.second) break;
    out[n++] = ngram(Kind.Stem, mentions.hashesOf(i)[2]);
    out[n++] = ngram(Kind.Word, word);
    out[n++] = ngram(Kind.DirectedWord + order, word);
  }
  out[n++] = ngram(Kind.Distance + order, m.gap < 8 ? max(m.gap, -1) : 36 - clz(m.gap));
  const before = mentions.hash(m.first - 1, m.before, m.first);
  const further = mentions.hash(m.first - 2, m.before, m.first);
  out[n++] = ngram(Kind.Opening + order, further, before);
  const first = mentions.hash(m.between, m.between, m.second);
  out[n++] = ngram(Kind.Ends + order, first, mentions.hash(m.second - 1, m.between, m.second));
  const place = Kind.Place + order;
  out[n++] = ngram(place, further);
  out[n++] = ngram(place + 2, before);
  out[n++] = ngram(place + 4, mentions.hash(m.between + 1, m.between, m.second));
  out[n++] = ngram(place + 6, mentions.hash(m.second - 2, m.between, m.second));
  out[n++] = ngram(place + 8, mentions.hash(m.after, m.after, m.end));
  out[n++] = ngram(place + 10, mentions.hash(m.after + 1, m.after, m.end));
  for (let second = 0; second < 2; second++) {
    const end = second ? m.after : m.between;
    const start = second ? m.second : m.first;
    out[n++] = ngram(Kind.TermLength + (second ^ order), end - start);
    for (let i = start; i < end; i++) {
      out[n++] = ngram(Kind.TermWord + (second ^ order), mentions.hash(i, 0, end));
    }
    out[n++] = ngram(Kind.TermEnding + (second ^ order), mentions.hashesOf(end - 1)[1]);
  }
  return n;
}

/** Writes the hashes of the mentions indices[count] to out[count × MOST_NGRAMS], each row ending at its first −1. */
export function listNgrams(out: Ints, mentions: Mentions, indices: Ints, count: i32): void {
  for (let i = 0; i < count; i++) {
    const own = out.from(i * MOST_NGRAMS);
    for (let n = hashNgrams(own, mentions, 2 * indices[i]); n < MOST_NGRAMS; n++) own[n] = -1;
  }
}
