// A hub model's tokenizer.json, for texts that are mostly a few common words.
import { RelvecError } from "../../../util/errors.js";
import type { Json } from "./folder.js";

/** Text beyond this many characters for each token that a model takes is not even tokenised. */
export const CHARACTERS_PER_TOKEN = 64;
const REMEMBERED_WORDS = 1 << 18;

export interface TextTokenizer {
  /** The token for what the vocabulary cannot spell. */
  unknown?: number;
  /** The first tokens of a text, with no special ones around them. */
  encode(text: string, maxTokens: number): number[];
}

/** What must stand for Σ. JavaScript lowers a final one to ς, but the tokenizers that models are trained with give σ. */
export function capitalSigma(encode: (text: string) => number[]): string {
  return encode("Σ").join() === encode("σ").join() ? "σ" : "Σ";
}

export async function openTokenizer(name: string, json: Json): Promise<TextTokenizer> {
  const { Tokenizer } = await import("@huggingface/tokenizers");
  try {
    const tokenizer = new Tokenizer(json, {});
    const encodeRaw = (text: string): number[] => tokenizer.encode(text, { add_special_tokens: false }).ids;
    const sigma = capitalSigma(encodeRaw);
    const encodeWhole = (text: string): number[] => encodeRaw(text.replaceAll("Σ", sigma));
    const words = new Map<string, number[]>();
    const encodeWord = (word: string): number[] => {
      if (words.size === REMEMBERED_WORDS) words.clear();
      const tokens = words.get(word) ?? encodeWhole(word);
      words.set(word, tokens);
      return tokens;
    };
    // BERT's tokens never span a space, so each word need be tokenised only once.
    const byWord =
      json.pre_tokenizer?.type === "BertPreTokenizer" &&
      json.normalizer?.type === "BertNormalizer" &&
      !json.added_tokens.some(({ content }: Json) => content.includes(" "));
    return {
      unknown: json.model.unk_id ?? tokenizer.token_to_id(json.model.unk_token),
      encode(text, maxTokens) {
        const start = text.slice(0, CHARACTERS_PER_TOKEN * maxTokens);
        return (byWord ? start.split(" ").flatMap(encodeWord) : encodeWhole(start)).slice(0, maxTokens);
      },
    };
  } catch (error) {
    throw new RelvecError(`${name}: its tokenizer.json cannot be used (${(error as Error).message}).`, {
      cause: error,
    });
  }
}
