// Writes wordnet-pairs.tsv, the demo's pairs: node --import tsx scripts/builtin/make-pairs.ts
// It keeps the pairs that a reader will recognise: single, common words, each in its most usual sense.
import { writeFileSync } from "node:fs";
import { Random } from "../../src/util/random.js";
import { loadBuiltin } from "../../src/vectors/sources/builtin/index.js";
import { readLines, readSynsets, type Synset } from "./wordnet.js";

/** WordNet's pointers, by the head's part of speech and the pointer's symbol. */
const RELATIONS = new Map([
  ["n@", "kind_of"],
  ["n@i", "instance_of"],
  ["n#p", "part_of"],
  ["n;c", "term_in"],
  ["v@", "way_to"],
  ["a\\", "pertains_to"],
  ["a!", "opposite_of"],
]);
const PER_RELATION = 450;
/** With many pairs to a tail, the tail alone would give the relation away. */
const PER_TAIL = 8;

/** Subjects that have no place in a first example. */
const DELICATE =
  /\b(?:sex|genit|reproduct|semen|sperm|anus|anal\b|rectum|terror|kill|murder|nazi|slave|jew|retard|subhuman|islam)/i;

const builtin = await loadBuiltin();
const synsets = readSynsets();
const byId = new Map(synsets.map((synset) => [synset.id, synset]));

const frequency = new Map<string, number>();
for (const { gloss } of synsets) {
  for (const word of gloss.toLowerCase().match(/[a-z]+/g) ?? []) frequency.set(word, (frequency.get(word) ?? 0) + 1);
}

/** For each word, the sense that WordNet's concordances tag most often, or else its first. */
const usual = new Map<string, { id: string; score: number }>();
for (const line of readLines("index.sense")) {
  const [word, type, offset, sense, tags] = line.match(/^(.+)%(\d)\S+ (\d+) (\d+) (\d+)/)?.slice(1) ?? [];
  const score = 100 * Number(tags) - Number(sense);
  if (score > (usual.get(word)?.score ?? -Infinity)) usual.set(word, { id: " nvara"[Number(type)] + offset, score });
}

/** A lemma of the synset, counted from 1, if it is plain enough. A note on usage marks slang and slurs. */
function termOf({ id, lemmas, pointers, gloss }: Synset, lemma: number): string | undefined {
  const term = lemmas[Math.max(0, lemma - 1)];
  const plain = /^[A-Za-z][a-z]{2,}$/.test(term) && !pointers.some(({ symbol }) => symbol === ";u");
  if (DELICATE.test(`${term} ${gloss}`) || builtin.indexOf(term.toLowerCase()) < 0) return undefined;
  return plain && usual.get(term.toLowerCase())?.id === id ? term : undefined;
}

const candidates = synsets.flatMap((synset) =>
  synset.pointers.flatMap(({ symbol, target, from, to }) => {
    const relation = RELATIONS.get(synset.id[0] + symbol);
    if (!relation) return [];
    const [head, tail] = [termOf(synset, from), termOf(byId.get(target) as Synset, to)];
    if (!head || !tail) return [];
    const familiarity = Math.min(...[head, tail].map((term) => frequency.get(term.toLowerCase()) ?? 0));
    return { head, tail, relation, familiarity };
  }),
);

const taken = new Map<string, number>();
const rows: string[] = [];
for (const { head, tail, relation } of candidates.sort((a, b) => b.familiarity - a.familiarity)) {
  // A pair stands once, in one direction, so that no test pair has a twin in training.
  const limits = [
    [relation, PER_RELATION],
    [`${relation} ${tail}`, PER_TAIL],
    [[head, tail].sort().join(), 1],
  ] as const;
  if (limits.some(([key, limit]) => taken.get(key) === limit)) continue;
  for (const [key] of limits) taken.set(key, (taken.get(key) ?? 0) + 1);
  rows.push(`${head}\t${tail}\t${relation}\n`);
}
const text = `head\ttail\trelation\n${new Random(1).shuffle(rows).join("")}`;
writeFileSync(new URL("../../src/pairs/sample/wordnet-pairs.tsv", import.meta.url), text);
