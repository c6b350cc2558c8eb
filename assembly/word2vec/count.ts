// Splits UTF-8 text into words and counts them. Which character does what is a table: src/vectors/word2vec/text.ts.
import { at } from "../vector";

// Kinds of character. Those from LETTER on start a word, and those from MARK on continue one.
const BREAK: u32 = 1;
/** Part of a word when a letter or digit follows. */
const JOINER: u32 = 2;
/** Part of a word between two digits. */
const POINT: u32 = 3;
const MARK: u32 = 4;
const LETTER: u32 = 5;
const DIGIT: u32 = 6;

/** How far the count has come. Word 0 is the line break, which has no spelling. */
@unmanaged
class Tally {
  words: i32;
  spellingBytes: u32;
  /** Words that were left out for their length. */
  overlong: u32;
  /** 1 if the last token was a word. */
  inLine: u32;
}


@inline
function widthAt(text: usize): usize {
  const first = <u32>load<u8>(text);
  return first < 0x80 ? 1 : <usize>clz<u32>(~first << 24);
}


@inline
function kindAt(text: usize, kinds: usize): u32 {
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
  let previous: u32 = 0;
  while (true) {
    const kind = kindAt(text, kinds);
    const next = text + widthAt(text);
    if (kind < MARK) {
      if (kind < JOINER) break;
      const following = kindAt(next, kinds);
      if (kind == JOINER ? following < LETTER : previous != DIGIT || following != DIGIT) break;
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
function isSpelled(word: i32, text: usize, length: u32, ends: usize, spellings: usize): bool {
  const start = load<u32>(at<u32>(ends, word - 1));
  if (load<u32>(at<u32>(ends, word)) - start != length) return false;
  let i: u32 = 0;
  while (i < length && octet(spellings + start + i, length - i) == octet(text + i, length - i)) i += 8;
  return i >= length;
}

/** The slot that holds the word, or else the empty one where it belongs. */
@inline
function slotOf(text: usize, length: u32, slots: usize, slotCount: i32, ends: usize, spellings: usize): usize {
  let slot: usize;
  for (let index = hashOf(text, length); ; index++) {
    slot = at<i32>(slots, index & (slotCount - 1));
    const word = load<i32>(slot);
    if (word == 0 || isSpelled(word, text, length, ends, spellings)) break;
  }
  return slot;
}

/**
 * Writes the words and line breaks of text[bytes] to `tokens`, numbering words as they first appear, and returns how
 * many it wrote. The text is valid UTF-8, and a space follows it. Word w is spellings[ends[w − 1] … ends[w]] and was
 * seen counts[w] times (f64). `slots` is a hash table of words whose size is a power of two. The caller leaves room.
 */
export function countWords(
  tokens: usize,
  tally: usize,
  counts: usize,
  ends: usize,
  spellings: usize,
  slots: usize,
  slotCount: i32,
  text: usize,
  bytes: i32,
  kinds: usize,
  longest: u32,
): i32 {
  const state = changetype<Tally>(tally);
  const end = text + <usize>bytes;
  let written = 0;
  while (text < end) {
    const kind = kindAt(text, kinds);
    if (kind < LETTER) {
      if (kind == BREAK && state.inLine) {
        store<i32>(at<i32>(tokens, written++), 0);
        state.inLine = 0;
      }
      text += widthAt(text);
      continue;
    }
    const start = text;
    text = endOfWord(text, kinds);
    const length = <u32>(text - start);
    if (length > longest) {
      state.overlong++;
      continue;
    }
    const slot = slotOf(start, length, slots, slotCount, ends, spellings);
    let word = load<i32>(slot);
    if (word == 0) {
      word = ++state.words;
      store<i32>(slot, word);
      for (let i: u32 = 0; i < length; i++) store<u8>(spellings + state.spellingBytes++, load<u8>(start + i));
      store<u32>(at<u32>(ends, word), state.spellingBytes);
    }
    store<f64>(at<f64>(counts, word), load<f64>(at<f64>(counts, word)) + 1);
    store<i32>(at<i32>(tokens, written++), word);
    state.inLine = 1;
  }
  return written;
}

/** Enters words first … last in the hash table. */
export function rehash(slots: usize, slotCount: i32, ends: usize, spellings: usize, first: i32, last: i32): void {
  for (let word = first; word <= last; word++) {
    const start = load<u32>(at<u32>(ends, word - 1));
    const length = load<u32>(at<u32>(ends, word)) - start;
    store<i32>(slotOf(spellings + start, length, slots, slotCount, ends, spellings), word);
  }
}
