// BERT's tokenizer for text that is all ASCII. It gives the library's tokens in a fraction of its time.
import { Engine } from "../../../engine/engine.js";
import { Run } from "../../../engine/run.js";
import { Piece } from "../../../generated/assembly/vectors/wordpiece.js";
import { wordpieceKernels } from "../../../generated/wordpiece.js";
import type { Json } from "./folder.js";

/** Anything but printable ASCII, and the brackets that a special token has. */
const NEEDS_LIBRARY = /[^ -;=-Z\\-~]/;
const LONGEST_TEXT = 1 << 16;

/** The tokens of a text, which the next call overwrites, or undefined where the library must decide. */
export type EncodeAscii = (text: string) => Int32Array | undefined;

function isPlainBert({ model, normalizer, pre_tokenizer: splitter, added_tokens: added }: Json): boolean {
  const isBert =
    model.type === "WordPiece" && normalizer?.type === "BertNormalizer" && splitter?.type === "BertPreTokenizer";
  return isBert && added.every(({ content }: Json) => NEEDS_LIBRARY.test(content));
}

export async function openWordPiece(json: Json): Promise<EncodeAscii> {
  if (!isPlainBert(json)) return () => undefined;
  const { vocab, continuing_subword_prefix: prefix, max_input_chars_per_word: longestWord = 100 } = json.model;
  const pieces = Object.keys(vocab).filter((piece) => !NEEDS_LIBRARY.test(piece));
  const encoder = new TextEncoder();
  // More than two slots for each piece, which may both start a word and continue one.
  const bits = 33 - Math.clz32(pieces.length);
  const engine = await Engine.open(wordpieceKernels, new Run({ threads: 1 }), { light: true, bytes: 2 ** 28 });
  const spellings = await engine.put(encoder.encode(pieces.join("")));
  const table = engine.alloc(Uint8Array, Piece.bytes * 2 ** bits);
  const blocks = [engine.alloc(Uint8Array, LONGEST_TEXT), engine.alloc(Int32Array, LONGEST_TEXT)] as const;
  const { kernels } = await engine.direct();
  const [bytes, tokens] = [await engine.view(blocks[0]), await engine.view(blocks[1])];

  let { at } = spellings;
  let longestPiece = 0;
  for (const piece of pieces) {
    const { length } = piece;
    kernels.addPiece(table.at, bits, at, length, false, vocab[piece]);
    if (piece.startsWith(prefix)) {
      kernels.addPiece(table.at, bits, at + prefix.length, length - prefix.length, true, vocab[piece]);
    }
    at += length;
    longestPiece = Math.max(longestPiece, length);
  }

  return (text) => {
    if (text.length > LONGEST_TEXT || NEEDS_LIBRARY.test(text)) return undefined;
    const { written } = encoder.encodeInto(json.normalizer.lowercase ? text.toLowerCase() : text, bytes);
    const count = kernels.splitText(
      tokens.byteOffset,
      bytes.byteOffset,
      written,
      table.at,
      bits,
      longestPiece,
      longestWord,
    );
    return count < 0 ? undefined : tokens.subarray(0, count);
  };
}
