// A hub model's tokenizer.json, for texts that are mostly a few common words.
import { RelvecError } from "../../../util/errors.js";
import type { Json } from "./folder.js";
import { openWordPiece } from "./wordpiece.js";

/** Text beyond this many characters for each token that a model takes is not even tokenised. */
export const CHARACTERS_PER_TOKEN = 64;
const REMEMBERED_WORDS = 1 << 18;

export interface TextTokenizer {
  /** The token for what the vocabulary cannot spell. */
  unknown?: number;
  /** The first tokens of a text, with no special ones around them. The next call may overwrite them. */
  encode(text: string, maxTokens: number): Int32Array;
}

/** What must stand for Σ. JavaScript lowers a final one to ς, but the tokenizers that models are trained with give σ. */
export function capitalSigma(encode: (text: string) => number[]): string {
  return encode("Σ").join() === encode("σ").join() ? "σ" : "Σ";
}

/** Whether no token spans a space, so that each word need be tokenised only once. */
function splitsAtSpaces({ pre_tokenizer: splitter, added_tokens: added }: Json): boolean {
  const [first, ...others] = splitter?.pretokenizers ?? [splitter];
  return (
    /^(?:BertPreTokenizer|Whitespace|WhitespaceSplit)$/.test(first?.type) &&
    others.every((other: Json) => other.prepend_scheme !== "first") &&
    !added.some(({ content }: Json) => content.includes(" "))
  );
}

export async function openTokenizer(name: string, json: Json): Promise<TextTokenizer> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  try {
    const tokenizer = new Tokenizer(json, {});
    const encodeRaw = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;
    const sigma = capitalSigma(encodeRaw);
    const encodeWhole = (text: string): number[] => encodeRaw(text.replaceAll("Σ", sigma));
    const encodeAscii = await openWordPiece(json);
    const byWord = splitsAtSpaces(json);
    const words = new Map<string, number[]>();
    const encodeByWord = (text: string): number[] => {
      if (words.size > REMEMBERED_WORDS) words.clear();
      const all: number[] = [];
      for (const word of text.split(" ")) {
        let tokens = words.get(word);
        if (!tokens) {
          tokens = Array.from(encodeAscii(word) ?? encodeWhole(word));
          words.set(word, tokens);
        }
        for (const token of tokens) all.push(token);
      }
      return all;
    };
    return {
      unknown: json.model.unk_id ?? tokenizer.token_to_id(json.model.unk_token),
      encode(text, maxTokens) {
        const start = text.slice(0, CHARACTERS_PER_TOKEN * maxTokens);
        const tokens = encodeAscii(start) ?? Int32Array.from(byWord ? encodeByWord(start) : encodeWhole(start));
        return tokens.length > maxTokens ? tokens.subarray(0, maxTokens) : tokens;
      },
    };
  } catch (error) {
    throw new RelvecError(`${name}: its tokenizer.json cannot be used (${(error as Error).message}).`, {
      cause: error,
    });
  }
}
