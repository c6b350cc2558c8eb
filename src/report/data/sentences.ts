// A row's sentence with its two terms marked.
import type { Labels } from "../../dataset/labels.js";
import { locate, type Span, sentenceOf, withoutMarks } from "../../dataset/sentence.js";
import type { Pair } from "../../pairs/pair.js";

export const HEAD_MARK = "\x01";
export const TAIL_MARK = "\x02";

/** A cell may be a whole document, of which only so many characters are kept on each side of a term. */
const REACH = 200;

const start = (text: string): string => text.slice(0, REACH).replace(/ \S{0,30}$|[\ud800-\udbff]$/, "");
const end = (text: string): string => text.slice(-REACH).replace(/^\S{0,30} |^[\udc00-\udfff]/, "");
const plain = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, " ");

/** The terms are those that a model reads there, each between two of its marks. Empty for a row with no sentence. */
export function markedSentence(pair: Pair, labels: Labels | undefined): string {
  const sentence = sentenceOf(pair);
  if (!sentence) return "";
  const located = locate(pair, sentence, (term) => labels?.get(term));
  if (!located) {
    const text = plain(withoutMarks(sentence).text);
    return text.length > 2 * REACH ? `${start(text)} …` : text;
  }
  const { text, starts, head, tail } = located;
  const range = ([first, last]: Span): number[] => [starts[first], text.slice(0, starts[last]).trimEnd().length];
  const [[open, close], [reopen, reclose]] = [head, tail].sort((a, b) => a[0] - b[0]).map(range);
  const [first, second] = head[0] <= tail[0] ? [HEAD_MARK, TAIL_MARK] : [TAIL_MARK, HEAD_MARK];
  // One term may be a part of the other.
  const cuts = [0, open, close, Math.max(close, reopen), Math.max(close, reclose), text.length];
  const [before, one, between, other, after] = cuts.slice(1).map((cut, i) => plain(text.slice(cuts[i], cut)));
  return [
    before.length > REACH ? `… ${end(before)}` : before,
    first + one + first,
    between.length > 2 * REACH ? `${start(between)} … ${end(between)}` : between,
    other && second + other + second,
    after.length > REACH ? `${start(after)} …` : after,
  ].join("");
}
