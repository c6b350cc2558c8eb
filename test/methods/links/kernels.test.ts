import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { Run } from "../../../src/engine/run.js";
import { Feature } from "../../../src/generated/assembly/links/candidates.js";
import { Hide } from "../../../src/generated/assembly/links/index.js";
import { Training } from "../../../src/generated/assembly/links/ranker.js";
import { CALIBRATOR_FEATURES } from "../../../src/generated/assembly/links/tasks.js";
import { linksKernels } from "../../../src/generated/links.js";
import { LinkGraph } from "../../../src/methods/links/graph.js";
import { LinkIndex } from "../../../src/methods/links/kernels.js";
import { ruleAt } from "../../../src/methods/links/stored.js";
import { findRules } from "../../../src/methods/links/train.js";
import { Random } from "../../../src/util/random.js";
import { close } from "../../support/assert.js";

const run = new Run({ threads: 1 });

/** Edges are [head, relation, tail]. */
function graphOf(edges, terms, relationCount) {
  const [heads, relations, tails] = [0, 1, 2].map((i) => Int32Array.from(edges, (edge) => edge[i]));
  const texts = Array.from({ length: terms }, () => ({ name: "" }));
  return LinkGraph.of({ triples: { heads, relations, tails }, relationCount, texts, answers: terms }, run);
}

function withIndex(graph, work) {
  return runJob(linksKernels, run, async (engine) => work(await LinkIndex.put(engine, graph, Feature.NameInName)));
}

function randomEdges(seed, count, terms, relations) {
  const random = new Random(seed);
  const edges = Array.from({ length: count }, () => [
    random.below(terms),
    random.below(relations),
    random.below(terms),
  ]);
  return [...new Map(edges.filter(([head, , tail]) => head !== tail).map((edge) => [edge.join(), edge])).values()];
}

const tailsOf = (edges, term, role) =>
  edges.flatMap((edge) => (edge[1] === role >> 1 && edge[role & 1 ? 2 : 0] === term ? edge[role & 1 ? 0 : 2] : []));

test("groups hold each edge at both ends, and a loop in both roles", async () => {
  const edges = [...randomEdges(1, 200, 20, 3), [4, 1, 4]];
  const { groups } = await graphOf([...edges, edges[0]], 22, 3);
  for (let term = 0; term < 22; term++) {
    for (let role = 0; role < 6; role++) {
      assert.equal(
        [...groups.tails(term, role)],
        tailsOf(edges, term, role).sort((a, b) => a - b),
      );
    }
  }
});

test("the records of short rules are those of a plain count, with each edge hidden in turn", async () => {
  const edges = randomEdges(2, 220, 24, 2);
  const graph = await graphOf(edges, 24, 2);
  const words = await withIndex(graph, async (index) => {
    await findRules(index, graph.triples());
    return new Int32Array((await index.engine.read(index.rules)).buffer);
  });
  let compared = 0;
  for (const [role, { firstRule, rules }] of graph.roles.entries()) {
    for (let rule = firstRule; rule < firstRule + rules; rule++) {
      const { steps, hits, reached } = ruleAt(words, rule);
      if (!steps.length || steps.length > 2) continue;
      const expected = { hits: 0, reached: 0 };
      for (const edge of edges.filter(([, relation]) => relation === role >> 1)) {
        const [head, tail] = role & 1 ? [edge[2], edge[0]] : [edge[0], edge[2]];
        const rest = edges.filter((other) => other !== edge);
        const step = (terms, by) => terms.flatMap((term) => tailsOf(rest, term, by)).filter((term) => term !== head);
        const ends = new Set(steps.reduce(step, [head]));
        for (const known of tailsOf(rest, head, role)) ends.delete(known);
        expected.hits += ends.has(tail);
        expected.reached += ends.size;
      }
      assert.equal({ hits, reached }, expected);
      compared++;
    }
  }
  assert.ok(compared > 40);
});

test("a hidden edge leaves the scores of a graph that never had it", async () => {
  const edges = randomEdges(3, 1500, 200, 2);
  const scoresOf = async (stated, [head, relation, tail], hide) =>
    withIndex(await graphOf(stated, 200, 2), async (index) => {
      const ranker = await index.putNetwork("ranker");
      const random = new Random(1);
      const weights = new Float32Array(ranker.weights.length).map(() => 0.3 * (random.unit() - 0.5));
      // Each role has the same bias, whichever is the commoner.
      await index.engine.write(ranker.weights, weights.fill(0, -2 * index.features - 4 * 64, -2 * index.features));
      const { tails, scores } = await index.ask([{ head, role: 2 * relation, tail, hide }], {
        top: 200,
        ranker,
        validation: false,
      });
      return Array.from({ length: 200 }, (_, term) => scores[tails.indexOf(term)] ?? 0);
    });
  for (const edge of edges.slice(0, 3)) {
    const without = await scoresOf(
      edges.filter((other) => other !== edge),
      edge,
      Hide.Nothing,
    );
    assert.ok(without[edge[2]] < 0);
    // Only the counts of whole relations still have the edge.
    close(await scoresOf(edges, edge, Hide.Edge), without, 0.004);
    assert.is((await scoresOf(edges, edge, Hide.Nothing))[edge[2]], 0);
  }
});

test("hierarchies and twins are told from other relations", async () => {
  const tree = Array.from({ length: 60 }, (_, i) => [i + 1, 0, i >> 2]);
  const mutual = randomEdges(4, 40, 61, 1).flatMap(([a, , b]) => [
    [a, 2, b],
    [b, 2, a],
  ]);
  const tangled = randomEdges(5, 200, 61, 1).map(([a, , b]) => [a, 3, b]);
  const { roles } = await graphOf([...tree, ...tree.map(([a, , b]) => [b, 1, a]), ...mutual, ...tangled], 61, 4);
  assert.equal(
    roles.map(({ twin }) => twin),
    [3, 2, 1, 0, 5, 4, -1, -1],
  );
  assert.equal(
    roles.map(({ upward }) => upward),
    [0, 0, 3, 3, -1, -1, -1, -1],
  );
});

/** The network's logit for one row, with its weights laid out as in assembly/links/ranker.ts. */
function naiveLogit(weights, values) {
  const n = values.length;
  const [secondBias, output, outputBias, firstBias, first] = [2048, 2080, 2112, 2144, 2208];
  const means = first + (2 * n + 1) * 64;
  const log = (x) => (new Int32Array(Float32Array.of(x + 0.001).buffer)[0] - 0x3f800000) / 2 ** 23;
  const inputs = [...values.map((x, i) => (log(x) - weights[means + i]) * weights[means + n + i]), ...values];
  const layer = (from, units, matrix, bias) =>
    Array.from({ length: units }, (_, j) =>
      from.reduce((sum, x, i) => sum + x * weights[matrix + i * units + j], bias(j)),
    );
  const relu = (sums) => sums.map((sum) => Math.max(sum, 0));
  const wide = relu(layer(inputs, 64, first, (j) => weights[firstBias + j] + weights[means - 64 + j]));
  const narrow = relu(layer(wide, 32, 0, (j) => weights[secondBias + j]));
  return layer(narrow, 1, output, () => weights[outputBias])[0];
}

test("the network's gradient is the slope of a plain softmax loss", async () => {
  const [random, n] = [new Random(6), CALIBRATOR_FEATURES];
  const rows = [0, 1, 2].map(() => Array.from({ length: n }, () => Math.fround(random.unit())));
  await withIndex(await graphOf(randomEdges(1, 20, 9, 1), 9, 1), async (index) => {
    const { engine } = index;
    const network = await index.putNetwork("calibrator");
    const weights = new Float64Array(network.weights.length).map(() => Math.fround(0.6 * (random.unit() - 0.5)));
    await engine.write(network.weights, Float32Array.from(weights));
    const example = Float32Array.from([0, 0, 0, ...Array(n).fill(1), ...rows.flatMap((row, i) => [...row, i])]);
    new Int32Array(example.buffer).set([0, rows.length, 1]);
    const gradients = engine.alloc(Float32Array, weights.length);
    const training = await engine.putRecords(Training, {
      ...{ network: network.record, examples: await engine.put(example), rows: 4, gradients, count: 1 },
      ...{ order: await engine.put(Int32Array.of(0)), rate: 0, decay: 0, sureOdds: 0 },
    });
    await engine.parallel("learn", 1, index.record, training);
    const found = await engine.read(gradients);
    const loss = (own) => {
      const logits = rows.map((row, i) => naiveLogit(own, row) + i);
      return Math.log(logits.reduce((sum, logit) => sum + Math.exp(logit), 1)) - logits[0];
    };
    const places = Array.from({ length: 300 }, () => random.below(weights.length - 2 * n));
    const slopes = places.map((at) => (loss(weights.with(at, weights[at] + 1e-6)) - loss(weights)) / 1e-6);
    assert.ok(slopes.filter((slope) => Math.abs(slope) > 0.01).length > 10);
    close(
      places.map((at) => found[at]),
      slopes,
      1e-4,
    );
  });
});

test.run();
