// Where a paragraph's sentences end. Intl.Segmenter breaks at every "Dr." and line feed, and differs between runtimes.
import { COMMON_WORD, type Match } from "./matcher.js";

/** A longer sentence is cut: every one of its rows would repeat it. */
export const LONGEST_SENTENCE = 1000;

const STOP = /[.!?…।॥؟۔։።]["'”’»)\]]*(?:\[\d+\])*\s+|[。！？][」』”）]*\s*/g;
/** These never end a sentence. */
const TITLE = /^(?:e\.g|i\.e|cf|vs|viz|approx|incl|Mrs?|Ms|Dr|Prof|Rev|Gen|Col|Lt|Capt|Sen|Gov|Mt|St|bzw|z\.B)$/;
/** These may. */
const ABBREVIATION =
  /^(?:\p{L}|.*\.\p{L}{1,2}|al|etc|inc|ltd|co|corp|jr|sr|no|nr|figs?|eq|sec|vol|pp|ca|spp?|dept|jan|feb|aug|sept?|oct|nov|dec)$/iu;

/** Whether a sentence ends at `stop`, where the next would start at `next`. */
function endsSentence(text: string, stop: number, next: number, endsTerm: boolean, cased: boolean): boolean {
  const following = /^[\p{L}\p{N}]*/u.exec(text.slice(next, next + 12))?.[0] ?? "";
  // "mRNA" and "p53" may open a sentence.
  const goesOn = cased && /^\p{Ll}+$/u.test(following);
  if (text[stop] !== ".") return !goesOn;
  const word = /[\p{L}.]*$/u.exec(text.slice(Math.max(0, stop - 8), stop))?.[0] ?? "";
  if (TITLE.test(word)) return false;
  if (goesOn) return word.length > 4 || endsTerm;
  return !ABBREVIATION.test(word) || endsTerm || (/^\p{Lu}\p{Ll}/u.test(following) && COMMON_WORD.test(following));
}

/** The index after each sentence and the spaces that follow it. None is inside a match, as in "E. coli". */
export function sentenceEnds(text: string, matches: readonly Match[]): number[] {
  const cased = /\p{Lu}/u.test(text);
  const ends: number[] = [];
  let at = 0;
  for (const { index, 0: stop } of text.matchAll(STOP)) {
    while (matches[at]?.end < index) at++;
    const next = index + stop.length;
    const isInside = matches[at]?.start <= index && matches[at].end > next;
    if (!isInside && next < text.length && endsSentence(text, index, next, matches[at]?.end === index, cased))
      ends.push(next);
  }
  return [...ends, text.length];
}
