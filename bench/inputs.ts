// Seeded inputs with a planted answer. Each is written once, under a name that spells out its shape.
import { createWriteStream, existsSync, mkdirSync, renameSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Random } from "../src/util/random.js";
import { Vectors } from "../src/vectors/vectors.js";
import { formatVectors } from "../src/vectors/write.js";

/** Where the peers and the inputs are kept. */
export const HOME: string = process.env.RELVEC_BENCH ?? join(homedir(), ".cache", "relvec-bench");

export interface Shape {
  pairs: number;
  /** Default: a tenth as many as pairs. */
  tests?: number;
  dimensions: number;
  relations?: number;
  /** Default: half as many as pairs. With twice as many, no two pairs share a term. */
  terms?: number;
  /** Terms are phrases of up to this many words. */
  words?: number;
  context?: boolean;
  /** The vector file's extension. */
  format?: "bin" | "txt";
}

export interface Graph {
  pairs: string;
  /** More triples, drawn in the same way. */
  test: string;
  vectors: string;
  contextVectors?: string;
}

/** The share of the triples whose relation is drawn at random. */
const LABEL_NOISE = 0.05;
const SYLLABLES = [..."bdfgklmnprtvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));

/** A made-up word for each number. */
export function wordFor(index: number): string {
  const last = SYLLABLES[index % SYLLABLES.length];
  return index < SYLLABLES.length ? last : wordFor(Math.floor(index / SYLLABLES.length) - 1) + last;
}

async function writeOnce(path: string, content: () => Iterable<unknown> | AsyncIterable<unknown>): Promise<string> {
  if (existsSync(path)) return path;
  await pipeline(content(), createWriteStream(`${path}.part`));
  renameSync(`${path}.part`, path);
  return path;
}

function folderFor(home: string, shape: object): string {
  const folder = join(home, "generated", Object.entries(shape).flat().join("-"));
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** Word i lies near the centre of kind i % kinds. Like real vectors, all share an offset and spread unevenly. */
function plantedVectors(size: number, dimensions: number, kinds: number, seed: number): Vectors {
  const random = new Random(seed);
  const bell = (): number => 2 * (random.unit() + random.unit() + random.unit() - 1.5);
  const spread = Array.from({ length: dimensions }, (_, j) => (1 + j) ** -0.25);
  const offset = spread.map((scale) => scale * bell());
  const apart = 6 / Math.sqrt(dimensions);
  const centres = Array.from({ length: kinds }, () => spread.map((scale, j) => offset[j] / 2 + apart * scale * bell()));
  const input = new Float32Array(size * dimensions).map((_, at) => {
    const j = at % dimensions;
    return centres[Math.floor(at / dimensions) % kinds][j] + spread[j] * bell();
  });
  return new Vectors({ words: Array.from({ length: size }, (_, i) => wordFor(i)), input });
}

/** Triples in which each relation joins a term of one kind to a term of another, and the terms' vectors. */
export async function graph(shape: Shape, home = HOME): Promise<Graph> {
  const { pairs, dimensions, relations = 10, words = 1, context, format = "bin" } = shape;
  const folder = folderFor(home, shape);
  const side = Math.ceil(Math.sqrt(relations));
  const kinds = 2 * side;
  const unshared = shape.terms === 2 * pairs;
  const perKind = Math.ceil((shape.terms ?? pairs / 2) / kinds) * (unshared ? 2 : 1);
  const size = perKind * kinds;

  const phrase = (term: number): string => {
    const random = new Random(term);
    const others = Array.from({ length: random.below(words) }, () => random.below(perKind) * kinds + (term % kinds));
    return [term, ...others].map(wordFor).join(" ");
  };
  function* triples(n: number, seed: number): Generator<string> {
    const random = new Random(seed);
    const taken = new Array(kinds).fill(0);
    // Squaring makes hubs of the first terms.
    const term = (kind: number): string =>
      phrase((unshared ? taken[kind]++ % perKind : Math.floor(random.unit() ** 2 * perKind)) * kinds + kind);
    let text = "head\ttail\trelation\n";
    for (let i = 1; i <= n; i++) {
      const relation = Math.floor(random.unit() ** 1.5 * relations);
      const label = random.unit() < LABEL_NOISE ? random.below(relations) : relation;
      text += `${term(relation % side)}\t${term(side + Math.floor(relation / side))}\tr${label}\n`;
      if (i % 10_000 && i < n) continue;
      yield text;
      text = "";
    }
  }
  const vectors = (name: string, seed: number): Promise<string> =>
    writeOnce(join(folder, name), () => formatVectors(plantedVectors(size, dimensions, kinds, seed), name));
  return {
    pairs: await writeOnce(join(folder, "pairs.tsv"), () => triples(pairs, 1)),
    test: await writeOnce(join(folder, "test.tsv"), () => triples(shape.tests ?? Math.max(200, pairs / 10), 2)),
    vectors: await vectors(`in.${format}`, 3),
    contextVectors: context ? await vectors(`out.${format}`, 4) : undefined,
  };
}

/** Word i of a corpus belongs to topic i % TOPICS. */
export const TOPICS = 20;

/** Lines of Zipf-distributed words, most of them from the line's topic. */
export function corpus(tokens: number, home = HOME): Promise<string> {
  return writeOnce(join(folderFor(home, { tokens }), "corpus.txt"), function* () {
    const random = new Random(5);
    const ranks = Math.sqrt(tokens);
    for (let written = 0; written < tokens; written += 40) {
      const topic = random.below(TOPICS);
      const word = (): string =>
        wordFor(Math.floor(ranks ** random.unit() - 1) * TOPICS + (random.unit() < 0.7 ? topic : random.below(TOPICS)));
      yield `${Array.from({ length: 40 }, word).join(" ")}\n`;
    }
  });
}
