// The phrases between the terms that set a cluster's mentions apart.

import { joinTokens } from "../dataset/sentence.js";
import { type Mentions, tokensOf } from "../dataset/tokens.js";
import { indicesWhere, pick, spaced, tally } from "../util/arrays.js";

const SAMPLE = 20_000;
const LONGEST = 4;
const SHOWN = 3;
/** A phrase must recur, be in this share of the cluster's mentions, and this much more of its uses must be here than by chance. */
const LEAST = { share: 0.1, excess: 0.2 };
/** Each further word makes a phrase this much better to read. */
const GAIN_PER_WORD = 0.35;

const isWord = (token: string): boolean => /[\p{L}']/u.test(token);
/** The last word of "caused by the" belongs to the term. */
const isArticle = (token: string): boolean => /^(?:the|an?)$/.test(token);

function phrasesOf(tokens: string[]): Set<string> {
  const phrases = new Set<string>();
  for (let end = 1; end <= tokens.length; end++) {
    if (isArticle(tokens[end - 1]) || tokens[end - 1] === "'") continue;
    for (let start = end - 1; start >= Math.max(0, end - LONGEST) && isWord(tokens[start]); start--) {
      if (!isArticle(tokens[start]) && tokens[start - 1] !== "'") phrases.add(tokens.slice(start, end).join(" "));
    }
  }
  return phrases;
}

/** For each of the k clusters, its best phrases, none of which is a part of another. `indices` are the rows' mentions. */
export function distinctivePhrases(mentions: Mentions, indices: Int32Array, labels: Int32Array, k: number): string[][] {
  const rows = spaced(
    indicesWhere(indices.length, (row) => indices[row] >= 0),
    SAMPLE,
  );
  const sizes = tally(pick(labels, rows), k);
  const totals = new Map<string, number>();
  const counts = Array.from({ length: k }, () => new Map<string, number>());
  for (const row of rows) {
    const between = Array.from(tokensOf(mentions, [indices[row]], "between", "second"), (word) => mentions.words[word]);
    for (const phrase of phrasesOf(between)) {
      for (const own of [totals, counts[labels[row]]]) own.set(phrase, (own.get(phrase) ?? 0) + 1);
    }
  }
  return counts.map((own, cluster) => {
    const scored = [...own].flatMap(([phrase, n]) => {
      const excess = n / (totals.get(phrase) as number) - (k > 1 ? sizes[cluster] / rows.length : 0);
      if (n < Math.max(2, LEAST.share * sizes[cluster]) || excess < LEAST.excess) return [];
      return { phrase, score: n * excess * (1 + GAIN_PER_WORD * (phrase.split(" ").length - 1)) };
    });
    const best: string[] = [];
    const contains = (whole: string, part: string): boolean => ` ${whole} `.includes(` ${part} `);
    for (const { phrase } of scored.sort((a, b) => b.score - a.score)) {
      if (best.length < SHOWN && !best.some((other) => contains(other, phrase) || contains(phrase, other)))
        best.push(phrase);
    }
    return best.map((phrase) => joinTokens(phrase.split(" ")));
  });
}
