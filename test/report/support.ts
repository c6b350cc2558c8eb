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

const PATH = "/museum/collection_holding/acquisitions./museum/acquisition_record";
const BODIES = [
  "Royal Institute for the Conservation of Maritime Heritage",
  "web",
  "Binnenschifffahrtsstraßenordnungsbehörde",
];
const TOPICS = [
  "environmental_effect_of_coastal_engineering_works",
  "Lifetime Award for Best Restoration of a Wooden Vessel",
];
export const DEFINITION =
  "lighthouse, beacon: a tower with a strong lamp at its top, which warns passing ships of rocks and shallow water at night";

/**
 * The same triples as a real graph has them: opaque ids with long labels, relations that differ only at their start
 * or their end, and sentences. The first term's label is a definition.
 */
export function longNames(shape) {
  const { pairs, vectors, names } = planted(shape);
  const relations = [
    `${PATH}/previous_owner`,
    `${PATH}/previous_keeper`,
    `/archive/donor/gifts.${PATH}/previous_owner`,
    "conceptually_related_to_or_functionally_associated_with",
  ];
  const [labels, byLabel] = [new Map(), new Map()];
  const named = pairs.map((pair, i) => {
    const [head, tail] = [`/m/0h${i}`, `/m/0t${i}`];
    const texts = [i ? `${BODIES[i % 3]} ${i}` : DEFINITION, `${TOPICS[i % 2]} ${i}`];
    labels.set(head, texts[0]).set(tail, texts[1]);
    byLabel.set(texts[0], vectors.get(pair.head)).set(texts[1], vectors.get(pair.tail));
    const sentence = `In the end, <e2>the prize</e2> went to <e1>body ${i}</e1>, as the minutes of that year record.`;
    return { head, relation: relations[names.indexOf(pair.relation)], tail, sentence };
  });
  return { pairs: named, relations, labels, options: { vectors: byLabel, terms: labels } };
}

/** What a report's page holds for its views. */
export function dataOf(html) {
  return JSON.parse(html.match(/id="data">(.*?)<\/script>/s)[1]);
}
