// Every feature at three sizes, on generated inputs of shapes that the real data sets do not have.
import assert from "node:assert/strict";
import { readPairs } from "../src/pairs/read.js";
import { count } from "../src/util/text.js";
import { corpus, graph, type Shape, TOPICS, wordFor } from "./inputs.js";
import {
  atLeast,
  fastcluster,
  type Job,
  near,
  network,
  paperClustering,
  paperLogistic,
  prediction,
  savedModel,
  shareOf,
  type Trial,
  wordTraining,
} from "./job.js";
import { type Answer, peer } from "./runners.js";

function atSizes(
  name: string,
  unit: string,
  small: number,
  usual: number,
  prepare: (n: number) => Promise<Trial>,
): Job[] {
  const sizes = { small, usual, large: 10 * usual };
  return Object.entries(sizes).map(([size, n]) => ({
    name,
    size: size as Job["size"],
    input: count(n, unit),
    prepare: () => prepare(n),
  }));
}

const clustering = (name: string, prepare: (n: number) => Promise<Trial>): Job[] =>
  atSizes(name, "pair", 200, 2000, prepare);
const training = (name: string, usual: number, prepare: (n: number) => Promise<Trial>): Job[] =>
  atSizes(name, "triple", 300, usual, prepare);

/** Most words' nearest neighbour among the sample should be of their own topic. */
function checkTopics({ sample }: Answer): void {
  const topics = new Map(Array.from({ length: 2000 }, (_, i) => [wordFor(i), i % TOPICS]));
  const words = Object.keys(sample);
  const cosine = (a: number[], b: number[]): number =>
    a.reduce((sum, x, i) => sum + x * b[i], 0) / Math.hypot(...a) / Math.hypot(...b);
  const nearest = (word: string): string =>
    words
      .filter((other) => other !== word)
      .map((other) => ({ other, similarity: cosine(sample[word], sample[other]) }))
      .sort((a, b) => b.similarity - a.similarity)[0].other;
  atLeast(
    "neighbours in topic",
    shareOf(words, (word) => topics.get(word) === topics.get(nearest(word))),
    0.8,
  );
}

async function predicting(n: number, options: Record<string, unknown>): Promise<Trial> {
  // The terms, and so the vectors, are the same in both graphs.
  const shape: Shape = { pairs: 10_000, dimensions: 301, terms: 5000 };
  const [known, fresh] = [await graph(shape), await graph({ ...shape, pairs: 1, tests: n })];
  return prediction(await savedModel(known, options), known, fresh.test, 0.85);
}

async function vocabulary(words: number, format: Shape["format"]): ReturnType<typeof graph> {
  return graph({ pairs: words / 10, dimensions: 301, terms: words, format });
}

export const GENERATED: Job[] = [
  clustering("cluster --paper, add, 301 d", async (pairs) => {
    const files = await graph({ pairs, dimensions: 301 });
    const trial = paperClustering(files, "add", 10);
    // Its time is cubic.
    const hclust = pairs <= 2000 && {
      "ml-hclust": () => peer("hclust.js", [files.pairs], { vectors: files.vectors, k: 10 }),
    };
    return { ...trial, peers: { ...trial.peers, ...hclust } };
  }),
  clustering("cluster --paper, in-out-add, 50 d, no shared terms", async (pairs) =>
    paperClustering(await graph({ pairs, dimensions: 50, terms: 2 * pairs, context: true }), "in-out-add", 10),
  ),
  clustering("cluster --paper, mult, 768 d, no shared terms", async (pairs) =>
    paperClustering(await graph({ pairs, dimensions: 768, terms: 2 * pairs }), "mult", 10),
  ),
  clustering("cluster, 768 d, long phrases", async (n) => {
    const files = await graph({ pairs: n, dimensions: 768, words: 12 });
    return {
      task: { command: "cluster", inputs: [files.pairs], options: { vectors: files.vectors, k: 10 } },
      peers: fastcluster(files, "add", 10),
      check: ({ scores }) => atLeast("V-measure", scores.vMeasure, 0.4),
    };
  }),
  clustering("cluster --report, choosing k, 50 d", async (n) => {
    const { pairs, vectors } = await graph({ pairs: n, dimensions: 50 });
    return {
      task: { command: "cluster", inputs: [pairs], options: { vectors, report: true } },
      check: ({ scores }) => atLeast("V-measure", scores.vMeasure, 0.5),
    };
  }),
  atSizes("compare, 8 methods × 3 k, 50 d", "pair", 200, 1000, async (n) => {
    const { pairs, vectors, contextVectors } = await graph({ pairs: n, dimensions: 50, context: true });
    return {
      task: { command: "compare", inputs: [pairs], options: { vectors, contextVectors, k: [10, 20, 30] } },
      check({ rows }) {
        assert.equal(rows.length, 24);
        atLeast("V-measure", rows[0].vMeasure, 0.4);
      },
    };
  }),
  atSizes("similar, 301 d", "pair", 200, 10_000, async (n) => {
    const { pairs, test, vectors } = await graph({ pairs: n, dimensions: 301 });
    // Two heads are no pair of the file, which would be left out of the answer.
    const [{ head }, { head: tail }] = await readPairs(test);
    return {
      task: {
        command: "similar",
        inputs: [pairs],
        options: { vectors, like: { head, tail }, measure: "add", paper: true },
      },
      peers: { NumPy: () => peer("lookups.py", ["similar", head, tail], { vectors, pairs }) },
      check: ({ rows }, { answer }) => near("the best similarity", Number(rows[0].similarity), answer, 1e-3),
    };
  }),
  training("train logistic --paper, 301 d", 10_000, async (pairs) =>
    paperLogistic(await graph({ pairs, dimensions: 301 })),
  ),
  training("train logistic --paper, 50 d, 200 relations", 10_000, async (pairs) =>
    paperLogistic(await graph({ pairs, dimensions: 50, relations: 200 })),
  ),
  // Ten epochs of fewer triples end in mid-descent, where accuracy is a matter of the seed.
  atSizes("train mlp --paper, 301 d", "triple", 1000, 5000, async (pairs) => {
    const files = await graph({ pairs, dimensions: 301 });
    const trial = network(files, { model: "mlp", paper: true });
    const { test, vectors } = files;
    const tfjs = pairs <= 5000 && { "TensorFlow.js": () => peer("tfjs.js", [files.pairs], { test, vectors }) };
    return { ...trial, peers: { ...trial.peers, ...tfjs } };
  }),
  training("train, 768 d, no shared terms", 3000, async (pairs) =>
    network(await graph({ pairs, dimensions: 768, terms: 2 * pairs }), {}),
  ),
  training("train, 50 d, 200 relations", 3000, async (pairs) =>
    network(await graph({ pairs, dimensions: 50, relations: 200 }), {}),
  ),
  atSizes("predict, logistic, 301 d", "pair", 200, 50_000, (n) => predicting(n, { model: "logistic" })),
  atSizes("predict, default model, 301 d", "pair", 200, 50_000, (n) => predicting(n, {})),
  atSizes("evaluate, default model, 301 d", "triple", 200, 10_000, async (n) => ({
    task: { ...(await predicting(n, {})).task, command: "evaluate" },
    check: ({ scores }) => atLeast("accuracy", scores.accuracy, 0.85),
  })),
  training("explain, 301 d", 10_000, async (n) => {
    const { pairs, vectors } = await graph({ pairs: n, dimensions: 301 });
    return {
      task: { command: "explain", inputs: [pairs], options: { vectors, relation: "r0" } },
      check: ({ scores }) => atLeast("accuracy", scores.accuracy, 0.85),
    };
  }),
  training("audit, 50 d", 3000, async (n) => {
    const { pairs, vectors } = await graph({ pairs: n, dimensions: 50 });
    return {
      task: { command: "audit", inputs: [pairs], options: { vectors } },
      check: ({ rows }) =>
        atLeast(
          "wrong labels among the worst",
          shareOf<Answer>(rows.slice(0, n / 100), (row) => row.predicted !== row.relation),
          0.6,
        ),
    };
  }),
  atSizes("word2vec, CBOW, 301 d", "token", 100_000, 400_000, async (tokens) =>
    wordTraining(await corpus(tokens), { dimensions: 301, window: 8, epochs: 3 }, checkTopics),
  ),
  atSizes("word2vec, skip-gram, 50 d", "token", 100_000, 400_000, async (tokens) =>
    wordTraining(await corpus(tokens), { dimensions: 50, window: 4, epochs: 2, skipGram: true }, checkTopics),
  ),
  atSizes("embed, from text vectors, 301 d", "word", 1000, 10_000, async (words) => {
    const { pairs, vectors } = await vocabulary(words, "txt");
    const terms = new Set((await readPairs(pairs)).flatMap(({ head, tail }) => [head, tail]));
    return {
      task: { command: "embed", inputs: [pairs], options: { vectors } },
      peers: { gensim: () => peer("lookups.py", ["load"], { vectors }) },
      check: (ours) => assert.equal(ours.words, terms.size),
    };
  }),
  atSizes("analogy, 301 d", "word", 1000, 30_000, async (words) => {
    const { vectors } = await vocabulary(words, "bin");
    const inputs = [100, 201, 302].map(wordFor);
    return {
      task: { command: "analogy", inputs, options: { vectors, method: "additive" } },
      peers: { gensim: () => peer("lookups.py", ["analogy", ...inputs], { vectors }) },
      check: ({ answers }, { answer }) => assert.equal(answers[0].word, answer),
    };
  }),
].flat();
