// A row's sentence as tokens, and where its two terms stand in it. Saved models rest on these tokens.
import type { Pair } from "../pairs/pair.js";
import { readable, singulars } from "../vectors/lookup/spelling.js";

/** The fields that make a pair a mention. Offsets count code points, and an end is one past the last. */
export interface SentenceFields {
  sentence?: string;
  head_start?: number | string;
  head_end?: number | string;
  tail_start?: number | string;
  tail_end?: number | string;
}

/** Tokens from `start` up to `end`. */
export type Span = readonly [start: number, end: number];

export interface Located {
  /** The sentence without its marks, and the index in it at which each token starts. */
  text: string;
  starts: number[];
  tokens: string[];
  head: Span;
  tail: Span;
  /** An offset did not point at its term. */
  inexact?: boolean;
}

interface Tokens {
  tokens: string[];
  starts: number[];
}

type Side = "head" | "tail";

/** Scripts without spaces are read a character at a time: the runtimes' word breakers do not agree. */
const UNSPACED = ["Han", "Hira", "Kana", "Thai", "Laoo", "Khmr", "Mymr"].map((name) => `\\p{sc=${name}}`).join("");
const TOKEN = new RegExp(`(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+|[^\\s_\\p{Cf}]\\p{M}*`, "gu");
const MARK = /[<[](\/?)(?:(e1|head|subj)|e2|tail|obj)[>\]]/gi;

/** Recent tokens, by hash. One that is used again takes no memory, and a Map finds it several times sooner. */
const recent: string[] = Array(1 << 16).fill("");
/** A longer token would keep in memory all the text that it was cut from. */
const MOST_RECENT_LENGTH = 12;

/** Lower-case words and single signs, with the index in `text` at which each starts. */
export function tokenise(text: string): Tokens {
  if (!/[^\t-\r -~]/.test(text)) return tokeniseAscii(text.toLowerCase());
  // Only the dotted capital I has a lower case of another length.
  const plain = text.replaceAll("İ", "I").replace(/[‘’]/g, "'").replace(/[“”]/g, '"').replace(/[‐‑–]/g, "-");
  const matches = [...plain.toLowerCase().matchAll(TOKEN)];
  return { tokens: matches.map(([token]) => token.normalize()), starts: matches.map(({ index }) => index) };
}

const isLetterOrDigit = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 48 && code <= 57);

function tokeniseAscii(lower: string): Tokens {
  const tokens: string[] = [];
  const starts: number[] = [];
  for (let end = 0; end < lower.length; ) {
    const start = end++;
    let hash = lower.charCodeAt(start);
    if (hash <= 32 || hash === 95) continue;
    if (isLetterOrDigit(hash)) {
      while (end < lower.length && isLetterOrDigit(lower.charCodeAt(end)))
        hash = (33 * hash + lower.charCodeAt(end++)) | 0;
    }
    const place = Math.imul(hash, 0x9e3779b1) >>> 16;
    let token = recent[place];
    if (token.length !== end - start || !lower.startsWith(token, start)) {
      token = lower.slice(start, end);
      if (token.length <= MOST_RECENT_LENGTH) recent[place] = token;
    }
    tokens.push(token);
    starts.push(start);
  }
  return { tokens, starts };
}

/** Tokens as people would write them. */
export function joinTokens(tokens: string[]): string {
  return tokens
    .join(" ")
    .replace(new RegExp(`(?<=[${UNSPACED}(]\\p{M}*) | (?=[,.;:)])|(?<=') (?=s\\b)| (?=' s\\b)`, "gu"), "");
}

/** The text without marks such as `<e1>`, and the characters that they enclose. */
export function withoutMarks(sentence: string): { text: string; marked: Record<Side, number[]> } {
  const marked: Record<Side, number[]> = { head: [], tail: [] };
  let removed = 0;
  const text = sentence.replace(MARK, (mark: string, closing: string, first: string | undefined, at: number) => {
    marked[first ? "head" : "tail"][closing ? 1 : 0] ??= at - removed;
    removed += mark.length;
    return "";
  });
  return { text, marked };
}

/** The index in `text` of an offset in code points, or NaN for a cell that holds none. */
function indexAt(text: string, offset: number | string | undefined): number {
  let index = offset === "" ? NaN : Number(offset ?? NaN);
  if (Number.isNaN(index) || !/[\ud800-\udbff]/.test(text)) return index;
  for (const wide of text.matchAll(/[\ud800-\udbff]/g)) if (wide.index < index) index++;
  return index;
}

/** The tokens that the characters from `start` up to `end` touch. */
function spanOf(starts: number[], start: number, end: number): Span | undefined {
  let [first, last] = [0, 0];
  for (; starts[last] < end; last++) if (starts[last] <= start) first = last;
  return start < end && last > 0 ? [first, last] : undefined;
}

function sameWord(a: string, b: string): boolean {
  return a === b || (a[0] === b[0] && (singulars(a).includes(b) || singulars(b).includes(a)));
}

/** A text may have a term with or without its hyphens. */
export function termWords(term: string): string[] {
  return tokenise(term).tokens.filter((word) => word !== "-");
}

/** Every place at which a term stands, in the singular or the plural. */
function occurrences(tokens: string[], term: string): Span[] {
  const words = termWords(term);
  const spans: Span[] = [];
  for (let start = 0; start < tokens.length && words.length; start++) {
    let end = start;
    const matches = words.every((word, i) => {
      if (i && tokens[end] === "-") end++;
      return end < tokens.length && sameWord(tokens[end++], word);
    });
    if (matches) spans.push([start, end]);
  }
  return spans;
}

/** The two that stand closest, from lists in order. They overlap only if no others are there. */
function closest(heads: Span[], tails: Span[]): [Span, Span] {
  let best: [Span, Span] = [heads[0], tails[0]];
  let least = Infinity;
  let next = 0;
  for (const head of heads) {
    while (next < tails.length && tails[next][1] <= head[0]) next++;
    let after = next;
    while (after < tails.length && tails[after][0] < head[1]) after++;
    for (const tail of [tails[next - 1], tails[after]]) {
      const gap = tail && Math.max(tail[0] - head[1], head[0] - tail[1]);
      if (gap < least) [best, least] = [[head, tail], gap];
    }
  }
  return best;
}

export function sentenceOf(pair: Pair): string | undefined {
  // A spreadsheet's header may have capitals.
  const fields = pair as unknown as Record<string, unknown> | undefined;
  const sentence = fields?.sentence ?? fields?.Sentence ?? fields?.SENTENCE;
  return typeof sentence === "string" && sentence.trim() ? sentence : undefined;
}

/** The rows of a sentence mostly follow each other, and it may be a whole document. */
let latest: { sentence: string } & ReturnType<typeof withoutMarks> & Tokens;

/** Finds the terms by their marks, their offsets or their text. `labelOf` gives the text of an identifier. */
export function locate(
  pair: Pair,
  sentence: string,
  labelOf?: (term: string) => string | undefined,
): Located | undefined {
  if (latest?.sentence !== sentence) {
    const { text, marked } = withoutMarks(sentence);
    const { tokens, starts } = tokenise(text);
    latest = { sentence, text, marked, tokens, starts };
  }
  const { text, marked, tokens, starts } = latest;
  const fields = pair as Pair & SentenceFields & Partial<Record<`${Side}_label`, string>>;
  const enclosed = (side: Side): string =>
    text
      .slice(...marked[side])
      .trim()
      .toLowerCase();
  // Marks that are numbered in the order of the text may have the tail first.
  const crossed = (side: Side, other: Side): boolean =>
    marked[other].length > 1 && enclosed(other) === pair[side].toLowerCase();
  const swapped = crossed("head", "tail") && crossed("tail", "head") && enclosed("head") !== enclosed("tail");
  let inexact = false;

  function candidates(side: Side, mark: Side): Span[] {
    const term = pair[side];
    const [open, close] = marked[mark];
    const byMarks = open < close && spanOf(starts, close - text.slice(open, close).trimStart().length, close);
    if (byMarks) return [byMarks];
    const start = indexAt(text, side === "head" ? fields.head_start : fields.tail_start);
    const first = starts.indexOf(start);
    const asTyped = start >= 0 && text.startsWith(term, start);
    const end = indexAt(text, side === "head" ? fields.head_end : fields.tail_end);
    const endsToken = end > 0 && (end === text.length || starts.includes(end) || /\s/.test(text[end] ?? ""));
    const byOffsets =
      first >= 0 && endsToken ? spanOf(starts, start, end) : asTyped && spanOf(starts, start, start + term.length);
    if (byOffsets) return [byOffsets];
    let spans = occurrences(tokens, term);
    if (!spans.length)
      spans = occurrences(tokens, String(fields[`${side}_label`] || labelOf?.(term) || readable(term)));
    if (Number.isNaN(start)) return spans;
    inexact ||= !spans.some((span) => span[0] === first);
    // The text may have a synonym or a pronoun there.
    if (!spans.length) spans = first < 0 ? [] : [[first, first + 1]];
    const distance = (span: Span): number => Math.abs(starts[span[0]] - start);
    return spans.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  }

  const heads = candidates("head", swapped ? "tail" : "head");
  const tails = candidates("tail", swapped ? "head" : "tail");
  if (!heads.length || !tails.length) return undefined;
  const [head, tail] = closest(heads, tails);
  return { text, starts, tokens, head, tail, inexact };
}
