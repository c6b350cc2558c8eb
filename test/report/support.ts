import { Random } from "../../src/util/random.js";

export const HOSTILE = '</script><img src=x onerror="window.hacked=1"><!--';
export const HOSTILE_RELATION = "</title><svg/onload=window.hacked=1>&amp;";

/**
 * Triples in which each relation has its own kind of head and of tail, with their vectors. The first triple's head and
 * the first relation are hostile, another relation looks like a formula, and `flipped` triples have a wrong relation.
 */
export function planted({ relations = 4, each = 60, flipped = 0 } = {}) {
  const random = new Random(5);
  const bell = () => random.unit() + random.unit() - 1;
  const point = () => Array.from({ length: 16 }, bell);
  const names = Array.from({ length: relations }, (_, r) => [HOSTILE_RELATION, "=1+1", "__proto__"][r] ?? `link ${r}`);
  const centres = names.map(() => [point(), point()]);
  const vectors = new Map();
  const pairs = Array.from({ length: relations * each }, (_, i) => {
    const r = i % relations;
    const terms = [i ? `h${i}x` : HOSTILE, `t${i}x`];
    for (const side of [0, 1])
      vectors.set(
        terms[side],
        centres[r][side].map((value) => value + 0.2 * bell()),
      );
    return { head: terms[0], tail: terms[1], relation: names[i < flipped ? (r + 1) % relations : r] };
  });
  return { pairs, vectors, names };
}

/** The same as files. A vector's key can hold no space, so a table of terms gives the hostile term another. */
export function plantedFiles(shape) {
  const { pairs, vectors } = planted(shape);
  const lines = (rows) => rows.map((row) => `${row}\n`).join("");
  const key = (term) => (term === HOSTILE ? "hostile" : term);
  return {
    "triples.jsonl": lines(pairs.map((pair) => JSON.stringify(pair))),
    "vectors.txt": lines([...vectors].map(([term, vector]) => `${key(term)} ${vector.join(" ")}`)),
    "terms.tsv": `term\ttext\n${HOSTILE}\thostile\n`,
  };
}

/** What a report's page holds for its views. */
export function dataOf(html) {
  return JSON.parse(html.match(/id="data">(.*?)<\/script>/s)[1]);
}
