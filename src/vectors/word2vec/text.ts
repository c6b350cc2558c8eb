// What a word is. Unicode's own tables (case, composition, dictionaries) are applied here, to whole pieces of text;
// assembly/word2vec/count.ts then splits the pieces by the kind of each character.

import { Kind, LONGEST_WORD } from "../../generated/assembly/word2vec/count.js";
import type { OpenSource } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";

const BLOCK_BYTES = 1 << 16;
/** The most characters in a piece. A block and the word carried into it stay below this, however they are rewritten. */
export const PIECE = 2 * BLOCK_BYTES;
const CODE_POINTS = 0x110000;
/** Above this there are only tags, selectors and private characters. */
const LETTERS_END = 0x34000;
const SURROGATES = [0xd800, 0xe000] as const;

/** Thai, Lao, Myanmar, Khmer, kana and Han, which are written without spaces. Plain ranges are the quickest to scan. */
const UNSPACED =
  /(?:[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f]|[\ud840-\ud8bf][\udc00-\udfff]){1,256}/g;
/** Typographic apostrophes and hyphens; then the soft hyphen and other marks that cannot be seen. */
const VARIANTS = /[\u2019\u2010\u2011\xad\u200e\u200f\u2060\ufeff]/g;
const PLAIN: Record<string, string> = { "\u2019": "'", "\u2010": "-", "\u2011": "-" };

export interface Tokeniser {
  /** The kind of every code point. */
  kinds: Uint8Array;
  rewrite(text: string): string;
}

function mark(kinds: Uint8Array, characters: string, kind: number): void {
  for (const character of characters) kinds[character.charCodeAt(0)] = kind;
}

/** For text that is already tokenised: only spaces, tabs and line ends separate words, and nothing is changed. */
export function verbatimTokeniser(): Tokeniser {
  const kinds = new Uint8Array(CODE_POINTS).fill(Kind.Letter).fill(Kind.Separator, 0, 0x21);
  mark(kinds, "\n\r", Kind.Break);
  return { kinds, rewrite: (text) => text };
}

function unicodeKinds(): Uint8Array {
  const kinds = new Uint8Array(CODE_POINTS);
  const page = new Array<number>(0x400);
  for (let first = 0; first < LETTERS_END; first += page.length) {
    for (let i = 0; i < page.length; i++) page[i] = first + i;
    const width = first > 0xffff ? 2 : 1;
    for (const run of String.fromCodePoint(...page).matchAll(/(\p{Nd}+)|(\p{M}+)|[\p{L}\p{Nl}\p{No}]+/gu)) {
      const start = first + run.index / width;
      kinds.fill(run[1] ? Kind.Digit : run[2] ? Kind.Mark : Kind.Letter, start, start + run[0].length / width);
    }
  }
  // So that no piece ends between the halves of a character.
  kinds.fill(Kind.Letter, ...SURROGATES);
  mark(kinds, "\n\r\x85\u2028\u2029", Kind.Break);
  // The last four are the Catalan middle dot, Hebrew's quotes in abbreviations, and the non-joiner of Persian.
  mark(kinds, "'-_\u2019\u2010\u2011\xad\u200d\xb7\u05f3\u05f4\u200c", Kind.Joiner);
  mark(kinds, ".,", Kind.Point);
  return kinds;
}

export function proseTokeniser(keepCase: boolean): Tokeniser {
  let segmenter: Intl.Segmenter | undefined;
  function spaced(run: string): string {
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    let words = " ";
    for (const { segment } of segmenter.segment(run)) words += `${segment} `;
    return words;
  }
  return {
    kinds: unicodeKinds(),
    rewrite: (text) =>
      (keepCase ? text : text.toLowerCase())
        .replace(VARIANTS, (character) => PLAIN[character] ?? "")
        .normalize()
        .replace(UNSPACED, spaced),
  };
}

/** Blocks of one size, so that the result cannot depend on how a stream was cut. Each is good until the next. */
async function* blocksOf(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const block = new Uint8Array(BLOCK_BYTES);
  let filled = 0;
  for await (const chunk of chunks) {
    for (let from = 0; from < chunk.length; ) {
      const part = chunk.subarray(from, from + BLOCK_BYTES - filled);
      block.set(part, filled);
      from += part.length;
      filled = (filled + part.length) % BLOCK_BYTES;
      if (!filled) yield block;
    }
  }
  yield block.subarray(0, filled);
}

/** Where the last word starts. A word that is too long is cut so that both parts still are. */
function lastWordStart(text: string, kinds: Uint8Array): number {
  const earliest = Math.max(0, text.length - 2 * (LONGEST_WORD + 2));
  for (let at = text.length; at > earliest; at--) if (kinds[text.charCodeAt(at - 1)] <= Kind.Break) return at;
  if (!earliest) return 0;
  const middle = earliest + LONGEST_WORD + 2;
  return (text.codePointAt(middle - 1) ?? 0) > 0xffff ? middle - 1 : middle;
}

/** A source's text, rewritten, in pieces that end between words. The last ends its line. */
export async function* piecesOf({ name, chunks }: OpenSource, { kinds, rewrite }: Tokeniser): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let offset = 0;
  function decode(block: Uint8Array): string {
    try {
      const text = decoder.decode(block, { stream: true });
      if (!text.includes("\0")) return text;
    } catch {}
    const where = offset ? ` from about byte ${count(offset)}` : "";
    throw new RelvecError(
      `${name} is not UTF-8 text${where}: it is binary, or has another encoding. Give plain or gzipped text; iconv converts encodings, and iconv -c drops bad bytes.`,
    );
  }
  let rest = "";
  for await (const block of blocksOf(chunks)) {
    const text = rest + decode(block);
    const end = lastWordStart(text, kinds);
    yield rewrite(text.slice(0, end));
    rest = text.slice(end);
    offset += block.length;
  }
  yield rewrite(`${rest}\n`);
}
