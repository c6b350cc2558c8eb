// Splits UTF-8 text into words and counts them. Which character does what is a table: src/vectors/word2vec/text.ts.
import { Doubles, Ints, Pointer } from "../pointer";

/** Kinds of character. Those from Letter on start a word, and those from Mark on continue one. */
export enum Kind {
  Separator,
  Break,
  /** Part of a word when a letter or digit follows. */
  Joiner,
  /** Part of a word between two digits. */
  Point,
  Mark,
  Letter,
  Digit,
}

/** In bytes. It leaves room for IRIs, which graph walks use as words. */
export const LONGEST_WORD: u32 = 1000;

/** The words so far. Word w is spellings[ends[w − 1] … ends[w]]. Word 0 is the line break, which has no spelling. */
@unmanaged
export class WordTable {
  counts: Doubles;
  ends: Pointer<u32>;
  spellings: usize;
  /** A hash table of words, whose size is a power of two. */
  slots: Ints;
  slotCount: i32;
  words: i32;
  /** Words that were left out for their length. */
  overlong: u32;
}


@inline
function widthAt(text: usize): usize {
  const first = <u32>load<u8>(text);
  return first < 0x80 ? 1 : <usize>clz<u32>(~first << 24);
}


@inline
function kindAt(text: usize, kinds: usize): Kind {
  let code = <u32>load<u8>(text);
  if (code >= 0x80) {
    const width = widthAt(text);
    code &= 0x7f >> (<u32>width);
    for (let i: usize = 1; i < width; i++) code = (code << 6) | ((<u32>load<u8>(text + i)) & 0x3f);
  }
  return load<u8>(kinds + <usize>code);
}


@inline
function endOfWord(text: usize, kinds: usize): usize {
  let previous = Kind.Separator;
  while (true) {
    const kind = kindAt(text, kinds);
    const next = text + widthAt(text);
    if (kind < Kind.Mark) {
      if (kind < Kind.Joiner) break;
      const following = kindAt(next, kinds);
      if (kind == Kind.Joiner ? following < Kind.Letter : previous != Kind.Digit || following != Kind.Digit) break;
    }
    previous = kind;
    text = next;
  }
  return text;
}

/** The first `length` bytes at `text`, or the first eight. */
@inline
function octet(text: usize, length: u32): u64 {
  return load<u64>(text) & ((<u64>-1) >> (64 - ((<u64>min<u32>(length, 8)) << 3)));
}


@inline
function hashOf(text: usize, length: u32): u32 {
  let hash = <u64>length;
  for (let i: u32 = 0; i < length; i += 8)
    hash = (rotl<u64>(hash, 29) ^ octet(text + i, length - i)) * 0x9e3779b97f4a7c15;
  return <u32>(((hash ^ (hash >> 32)) * 0xbf58476d1ce4e5b9) >> 32);
}


@inline
function isSpelled(table: WordTable, word: i32, text: usize, length: u32): bool {
  const start = table.ends[word - 1];
  if (table.ends[word] - start != length) return false;
  let i: u32 = 0;
  while (i < length && octet(table.spellings + start + i, length - i) == octet(text + i, length - i)) i += 8;
  return i >= length;
}

/** The slot that holds the word, or else the empty one where it belongs. */
@inline
function slotOf(table: WordTable, text: usize, length: u32): i32 {
  const mask = table.slotCount - 1;
  let slot = (<i32>hashOf(text, length)) & mask;
  while (table.slots[slot] != 0 && !isSpelled(table, table.slots[slot], text, length)) slot = (slot + 1) & mask;
  return slot;
}

function addWord(table: WordTable, text: usize, length: u32): i32 {
  const start = table.ends[table.words];
  for (let i: u32 = 0; i < length; i++) store<u8>(table.spellings + start + i, load<u8>(text + i));
  table.ends[table.words + 1] = start + length;
  return ++table.words;
}

/**
 * Writes the words and line breaks of text[bytes] to `tokens`, numbering words as they first appear, and returns how
 * many it wrote. The text is valid UTF-8, and a space follows it. `inLine` says that the token before was a word.
 * The caller leaves room in the table.
 */
export function countWords(tokens: Ints, table: WordTable, text: usize, bytes: i32, kinds: usize, inLine: bool): i32 {
  const end = text + <usize>bytes;
  let written = 0;
  while (text < end) {
    const kind = kindAt(text, kinds);
    if (kind < Kind.Letter) {
      if (kind == Kind.Break && inLine) {
        tokens[written++] = 0;
        inLine = false;
      }
      text += widthAt(text);
      continue;
    }
    const start = text;
    text = endOfWord(text, kinds);
    const length = <u32>(text - start);
    if (length > LONGEST_WORD) {
      table.overlong++;
      continue;
    }
    const slot = slotOf(table, start, length);
    if (table.slots[slot] == 0) table.slots[slot] = addWord(table, start, length);
    const word = table.slots[slot];
    table.counts[word] += 1;
    tokens[written++] = word;
    inLine = true;
  }
  return written;
}

/** Enters words first … last in the hash table. */
export function rehash(table: WordTable, first: i32, last: i32): void {
  for (let word = first; word <= last; word++) {
    const start = table.ends[word - 1];
    table.slots[slotOf(table, table.spellings + start, table.ends[word] - start)] = word;
  }
}
