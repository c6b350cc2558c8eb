import { Random } from "../../src/util/random.js";
import { Vectors } from "../../src/vectors/vectors.js";
import { randomValues } from "./random.js";

export const KINDS = ["animal", "tool", "place"];

/**
 * Terms of three kinds, each of which stands out on a dimension of its own, and triples whose relation is
 * "to-" and the tail's kind.
 */
export function world({ terms = 60, triples = 240, dimensions = 9, seed = 1 } = {}) {
  const random = new Random(seed);
  const letters = (i) => String.fromCharCode(97 + (i % 26), 97 + (Math.floor(i / 26) % 26), 97 + Math.floor(i / 676));
  const words = Array.from({ length: terms }, (_, i) => KINDS[i % 3] + letters(i));
  const input = randomValues(terms * dimensions, seed);
  for (let i = 0; i < terms; i++) input[i * dimensions + (i % 3)] += 4;
  const pairs = new Map();
  while (pairs.size < triples) {
    const [h, t] = [random.below(terms), random.below(terms)];
    pairs.set(`${h} ${t}`, { head: words[h], tail: words[t], relation: `to-${KINDS[t % 3]}` });
  }
  return { words, vectors: new Vectors({ words, input }), pairs: [...pairs.values()] };
}

export const PHRASES = {
  causes: ["leads to", "often brings about", "is the cause of"],
  inside: ["was poured into", "is kept in the", "lies within"],
  made: ["was made by", "is built by the", "is a product of"],
};

/** A world whose relations only the words between the terms tell. */
export function mentionWorld({ rows = 240, seed = 1 } = {}) {
  const { words, vectors, pairs } = world({ triples: rows, seed });
  const random = new Random(seed);
  const others = [...new Set(Object.values(PHRASES).flat().join(" ").split(" "))];
  const input = Float32Array.of(
    ...words.flatMap((word) => [...vectors.get(word)]),
    ...randomValues(9 * others.length, 7),
  );
  const mentions = pairs.map(({ head, tail }, i) => {
    const relation = Object.keys(PHRASES)[i % 3];
    return { head, tail, relation, sentence: `Then ${head} ${PHRASES[relation][random.below(3)]} ${tail}.` };
  });
  return { words, vectors: new Vectors({ words: [...words, ...others], input }), mentions };
}

export function vectorText(vectors, words = vectors.words, digits = 7) {
  return words.map((word) => `${word} ${Array.from(vectors.get(word), (x) => x.toFixed(digits)).join(" ")}\n`).join("");
}

export function tsv(pairs) {
  return `head\ttail\trelation\n${pairs.map(({ head, tail, relation }) => `${head}\t${tail}\t${relation}\n`).join("")}`;
}

export function triplesOf(rows) {
  const column = (i) => Int32Array.from(rows, (row) => row[i]);
  return { heads: column(0), tails: column(1), relations: column(2) };
}
