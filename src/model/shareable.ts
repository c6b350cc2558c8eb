// What a file may hold of a model that needs no graph: no triple, label or text, nor anything that gives one back.
import { PRINT } from "../generated/assembly/fingerprint.js";
import { range } from "../util/arrays.js";
import type { ModelContent } from "./content.js";
import { hasPrint } from "./fingerprints.js";

/** A byte of `withheld` has the signs of a term's print in its low bits, and one of these. */
export const NAME_SERVES = 1 << PRINT;
export const NEEDS_TEXT = 2 << PRINT;
/** A sum below this share of the print's length may change its sign when vectors are rounded. */
const NEAR_ZERO = 0.05;

const printOf = (prints: Float32Array, term: number) => prints.subarray(term * PRINT, (term + 1) * PRINT);
const letters = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");

/** Whether a text only spells out the end of its term, as "red wine" does `ex:RedWine`. */
function spellsOut(text: string, term: string): boolean {
  return letters(text) === letters(term.split(/[/#:]/).at(-1) as string);
}

/**
 * Terms are sorted, since their order of reading tells which were paired. A term that was embedded by a text keeps only
 * the signs of its print: the whole print would pick the text out of a vector file.
 */
export function shareable(content: ModelContent): ModelContent {
  const { terms, recipe } = content;
  const texts = new Map(
    [content.labels, content.texts, recipe.terms, recipe.texts].flatMap((entries) => entries ?? []),
  );
  const order = range(terms.length).sort((a, b) => (terms[a] < terms[b] ? -1 : 1));
  const prints = new Float32Array(content.prints.length);
  const withheld = Uint8Array.from(order, (term, place) => {
    const text = texts.get(terms[term]);
    const print = printOf(content.prints, term);
    if (!text || text === terms[term] || !hasPrint(content.prints, term)) {
      prints.set(print, place * PRINT);
      return content.withheld?.[term] ?? 0;
    }
    const flag = spellsOut(text, terms[term]) ? NAME_SERVES : NEEDS_TEXT;
    return print.reduce((bits, sum, part) => bits | (Number(sum > 0) << part), flag);
  });
  // The anchors of a clustering of format 1 are the points of its pairs. It can do with their smoothed ones.
  const { anchors: _, ...arrays } = content.fitted.arrays;
  return {
    ...content,
    fitted: { ...content.fitted, arrays },
    terms: Array.from(order, (term) => terms[term]),
    prints,
    withheld,
    recipe: { ...recipe, terms: undefined, texts: undefined },
    labels: [],
    texts: undefined,
  };
}

/** Whether a row of `prints` has the signs that a byte of `withheld` kept. Another vector passes one time in twelve. */
export function hasSigns(withheld: number, prints: Float32Array, row: number): boolean {
  const print = printOf(prints, row);
  const squares = print.reduce((total, sum) => total + sum * sum, 0);
  const agrees = (sum: number, part: number): boolean => Number(sum > 0) === ((withheld >> part) & 1);
  return print.every((sum, part) => agrees(sum, part) || sum * sum < NEAR_ZERO * NEAR_ZERO * squares);
}
