import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { cluster, loadModel, MEASURES, train } from "../../src/index.js";
import { pickCandidate } from "../../src/methods/clustering/choose.js";
import { cutTree } from "../../src/methods/clustering/cut.js";
import { growHierarchy } from "../../src/methods/clustering/hierarchy.js";
import { range } from "../../src/util/arrays.js";
import { close, rejects } from "../support/assert.js";
import { dot, mean, minus, planted, rowsOf, unit, unlabelled } from "../support/planted.js";
import { seeded } from "../support/random.js";

const { pairs, vectors } = planted({ context: true });
const run = (given, options) => cluster(given, { vectors, threads: 1, ...options });
const METHODS = [{}, { measure: "add" }, { measure: "diff", paper: true }, { paper: true }];

/** The leaves of each cluster, by making the first n − k merges. */
function naiveCut(tree, k) {
  const n = tree.length / 4 + 1;
  const nodes = Array.from(range(n), (leaf) => [leaf]);
  for (const [left, right] of rowsOf(tree, 4).slice(0, n - k))
    nodes.push([...nodes[left].splice(0), ...nodes[right].splice(0)]);
  return nodes
    .filter((leaves) => leaves.length)
    .map((leaves) => String(leaves.sort((a, b) => a - b)))
    .sort();
}

const groupsOf = (labels) =>
  [...new Set(labels)].map((label) => String(range(labels.length).filter((i) => labels[i] === label))).sort();

test("the default method finds planted relations, and how many there are", async () => {
  for (const [n, relations] of [
    [30, 3],
    [240, 4],
    [900, 11],
  ]) {
    const data = planted({ pairs: n, relations, noise: 0.4 });
    const { k, scores, choice } = await run(data.pairs, { vectors: data.vectors });
    assert.is(k, relations);
    assert.is(scores.ari, 1);
    assert.match(choice.reason, "stand apart best");
    assert.ok(choice.runnersUp.length && choice.runnersUp.every((other) => other.silhouette < choice.silhouette));
  }
});

test("the choice is the peak, or on a plateau of weak silhouettes its start, but not the coarsest", () => {
  const choose = (...widths) =>
    pickCandidate(
      widths.map((silhouette, i) => ({ k: i + 2, silhouette })),
      false,
    );
  assert.is(choose(0.1, 0.28, 0.281, 0.283, 0.28).k, 3);
  assert.is(choose(...Array(39).fill(0.2)).k, 7);
  assert.is(choose(0.1, 0.28, 0.29, 0.3, 0.2).k, 5);
  assert.match(choose(0.5, 0.85, 0.9).reason, "a larger k may do better");

  // Ever finer cuts of many phrasings creep up past 0.5, with no peak. Many distinct clusters reach far higher.
  const rising = (top) => Array.from({ length: 31 }, (_, i) => (top * Math.log(i + 2)) / Math.log(32));
  assert.ok(Math.abs(choose(...rising(0.52)).k - choose(...rising(0.49)).k) <= 1 && choose(...rising(0.52)).k < 12);
  assert.is(choose(...rising(0.9)).k, 32);
});

test("it finds the relations where each of a few heads has tails of every relation", async () => {
  const data = planted({ pairs: 400, noise: 0.5 });
  const topics = planted({ pairs: 10, relations: 10, seed: 2 }).vectors.input;
  const { input } = data.vectors;
  const topical = data.pairs.map((pair, i) => {
    const topic = Math.floor(i / 40);
    for (let j = 0; j < 19; j++) {
      input[2 * i * 19 + j] = topics[topic * 19 + j];
      input[(2 * i + 1) * 19 + j] += topics[topic * 19 + j];
    }
    return { ...pair, head: data.pairs[40 * topic].head };
  });
  assert.ok((await run(topical, { vectors: data.vectors, k: 4 })).scores.ari > 0.95);
  assert.ok((await run(topical, { vectors: data.vectors, k: 4, measure: "add" })).scores.ari < 0.2);
});

test("relations never reach the method", async () => {
  const noisy = planted({ noise: 3 });
  const [labelled, bare] = await Promise.all(
    [noisy.pairs, unlabelled(noisy.pairs)].map((given) => run(given, { vectors: noisy.vectors })),
  );
  for (const key of ["labels", "fit", "tree"]) assert.equal(bare[key], labelled[key]);
  assert.is(bare.scores, undefined);
});

test("a measure's clusters are the tree's cut, exactly k of them, also among ties", () => {
  const term = fc.constantFrom(...vectors.words.slice(0, 4));
  const lists = fc.array(fc.record({ head: term, tail: term }), { minLength: 2, maxLength: 14 });
  const property = fc.asyncProperty(
    lists,
    fc.constantFrom(...MEASURES, undefined),
    fc.boolean(),
    async (given, measure, paper) => {
      const { cuts, tree, method } = await run(given, { measure, paper, k: given.map((_, i) => i + 1) });
      for (const { k, labels, clusters, fit } of cuts) {
        assert.is(new Set(labels).size, k);
        assert.ok(clusters.every(({ size }, i) => !i || size <= clusters[i - 1].size));
        assert.ok(fit.every(Number.isFinite));
        if (method !== "default") assert.equal(groupsOf(labels), naiveCut(tree, k));
      }
    },
  );
  return fc.assert(property, seeded(40));
});

test("a measure without paper is that measure on centred vectors", async () => {
  const centred = (values) => {
    const rows = rowsOf(values, 19).map(unit);
    const centre = mean(rows);
    return Float32Array.from(rows.flatMap((row) => unit(minus(row, centre))));
  };
  const byHand = { words: vectors.words, input: centred(vectors.input), context: centred(vectors.context) };
  const heights = ({ tree }) => rowsOf(tree, 4).map(([, , height]) => height);
  for (const measure of ["diff", "in-out-add"]) {
    close(
      heights(await run(pairs, { measure, k: 4 })),
      heights(await run(pairs, { measure, k: 4, paper: true, vectors: byHand })),
      1e-5,
    );
  }
});

test("the paper's measure depends on whether there are output vectors", async () => {
  const plain = { ...vectors, context: undefined };
  assert.is((await run(pairs, { paper: true, k: 2 })).method, "in-out-add");
  assert.is((await run(pairs, { paper: true, k: 2, vectors: plain })).method, "add");
  await rejects(run(pairs, { measure: "in-out-mult", vectors: plain }), /needs output vectors/);
});

test("every pair keeps its row and its fields, and an unusable one has no cluster", async () => {
  const given = [{ head: "absent", tail: "missing", cluster: 7 }, ...pairs.map((pair, id) => ({ ...pair, id }))];
  const result = await run(given, { k: [4, 9] });
  assert.equal(result.pairs, { read: 241, used: 240 });
  assert.is(result.rows[0].cluster, undefined);
  assert.is(given[0].cluster, 7);
  assert.match(result.warnings[0], "absent");
  const { fit, unknown, ...row } = result.rows[6];
  assert.equal([result.rows[0].unknown, unknown], ["absent, missing", undefined]);
  assert.equal(row, { ...given[6], cluster: result.labels[5] + 1, cluster_9: result.cuts[1].labels[5] + 1 });
  close(fit, result.fit[5], 1e-4);
  const { rows, ...cut } = await result.cut(9);
  assert.equal(cut, result.cuts[1]);
  assert.equal(
    rows.map((row) => row.cluster),
    result.rows.map((row) => row.cluster_9),
  );
});

test("a cluster is described by its best pairs and its own terms, and a stray pair fits worst", async () => {
  const hub = pairs
    .filter(({ relation }) => relation === "r1")
    .slice(0, 9)
    .map((pair) => ({ ...pair, tail: "tail1x" }));
  const stray = { head: "tail0x", tail: "head0x" };
  for (const method of METHODS.slice(0, 2)) {
    const { clusters, rows } = await run([...pairs, ...hub], { k: 4, ...method });
    const [{ size, cohesion, typical, tails, relations }] = clusters;
    const own = rows.filter((row) => row.cluster === 1).map((row) => row.fit);
    assert.is(size, own.length);
    close(cohesion, own.reduce((a, b) => a + b) / size, 1e-3);
    assert.is(typical[0].fit, Math.max(...own));
    assert.is(tails[0], "tail1x");
    assert.equal(relations, [{ relation: "r1", count: 69 }]);
  }
  const { fit } = await run([stray, ...pairs], { k: 4 });
  assert.ok(fit[0] < Math.min(...fit.subarray(1)) / 2);
});

test("a saved clustering puts its own pairs and new ones into their clusters", async () => {
  for (const method of [{}, { measure: "add" }, { measure: "diff" }, { measure: "concat", paper: true }]) {
    const result = await run(pairs.slice(0, 200), { k: 4, ...method });
    const model = await loadModel((await result.toModel()).toBytes(), { vectors });
    assert.equal(model.relations, ["1", "2", "3", "4"]);
    const rows = await model.predict(pairs);
    assert.equal(
      rows.map((row) => Number(row.predicted)),
      pairs.map((_, i) => result.rows[i % 4].cluster),
    );
    assert.ok(rows.every(({ probability }) => probability > 0.25 && probability <= 1));
  }
});

test("where clusters overlap, the default method's model repeats them, and a measure's says that it does not", async () => {
  const noisy = planted({ pairs: 500, noise: 4 });
  const result = await run(noisy.pairs, { vectors: noisy.vectors, k: 3 });
  const rows = await (await result.toModel({ k: 7 })).predict(noisy.pairs);
  assert.equal(
    Int32Array.from(rows, (row) => row.predicted - 1),
    (await result.cut(7)).labels,
  );

  const warnings = [];
  const plain = await run(noisy.pairs, { vectors: noisy.vectors, k: 7, paper: true });
  await plain.toModel({ onWarning: (message) => warnings.push(message) });
  assert.match(warnings[0], /another for \d+ of these 500 pairs/);
});

test("renamed clusters train a classifier", async () => {
  const { rows } = await run(unlabelled(pairs), { k: 4 });
  const renamed = rows.map((row) => ({ ...row, cluster: ["part", "kind", "use", "use"][row.cluster - 1] }));
  const { model, scores } = await train(renamed, { vectors, model: "logistic", threads: 1 });
  assert.equal(model.relations, ["kind", "part", "use"]);
  assert.is(scores.accuracy, 1);
});

test("on the map, a pair's nearest neighbour has its relation", async () => {
  const large = planted({ pairs: 6200, dimensions: 8, noise: 0.3 });
  for (const [data, method] of [
    [{ pairs, vectors }, {}],
    [{ pairs, vectors }, { paper: true }],
    [large, {}],
  ]) {
    const places = rowsOf(await (await run(data.pairs, { vectors: data.vectors, k: 4, ...method })).map(), 2);
    assert.is(places.length, data.pairs.length);
    for (let i = 0; i < 40; i++) {
      const distances = places.map((place, j) =>
        j === i ? Infinity : dot(minus(place, places[i]), minus(place, places[i])),
      );
      assert.is(distances.indexOf(Math.min(...distances)) % 4, i % 4);
    }
  }
});

test("a tree over representatives has every pair as a leaf, and says so", async () => {
  const table = { dimensions: 19, input: vectors.input, found: new Uint8Array(480).fill(1) };
  const indexed = { heads: range(240).map((i) => 2 * i), tails: range(240).map((i) => 2 * i + 1) };
  const job = new Run({ threads: 1 });
  const { tree } = await growHierarchy({ table }, indexed, { seed: 1 }, job, { exact: 100, representatives: 40 });
  assert.match(job.warnings[0], "40 representatives of the 240 distinct pairs");
  assert.equal(naiveCut(tree, 4), groupsOf(range(240).map((i) => i % 4)));
  assert.equal(groupsOf(cutTree(tree, 100)), naiveCut(tree, 100));
  assert.ok(rowsOf(tree, 4).every(([, , height], i, rows) => !i || height >= rows[i - 1][2]));
  assert.is(tree.at(-1), 240);
});

test("copies do not count towards the limit of an exact tree", async () => {
  const table = { dimensions: 19, input: vectors.input, found: new Uint8Array(480).fill(1) };
  const copied = (distinct) => {
    const heads = range(1000).map((i) => 2 * (i % distinct));
    const indexed = { heads, tails: heads.map((head) => head + 1) };
    return growHierarchy({ table }, indexed, { seed: 1 }, new Run({ threads: 1 }), { exact: 100, representatives: 40 });
  };
  assert.is((await copied(100)).representatives, undefined);
  const { tree, representatives } = await copied(200);
  assert.is(representatives, 40);
  assert.equal(groupsOf(cutTree(tree, 4)), groupsOf(range(1000).map((i) => i % 4)));
});

test("a pair with one vector joins its relation and not the others that lack one, in a saved clustering too", async () => {
  const blanks = [(pair) => pair, (pair, i) => ({ ...pair, head: `q${i}` }), (pair, i) => ({ ...pair, tail: `q${i}` })];
  // In the second, too few pairs are whole to learn from those alone.
  for (const kinds of [[0, 0, 0, 1, 2], [2]]) {
    const given = pairs.map((pair, i) => blanks[kinds[i % kinds.length]](pair, i));
    const result = await run(given, { k: 4 });
    assert.equal([result.pairs.used, result.scores.ari, result.rows[4].unknown], [240, 1, "q4"]);
    const model = await loadModel(await (await result.toModel()).toBytes(), { vectors });
    assert.equal(
      (await model.predict(given)).map(({ predicted }) => Number(predicted)),
      result.rows.map((row) => row.cluster),
    );
  }
});

test("topics count for less in either column, in a saved clustering too", async () => {
  const data = planted({ noise: 2 });
  const topical = data.pairs.map((pair, i) => ({ ...pair, head: `head${i % 7}x` }));
  const swapped = topical.map((pair) => ({ ...pair, head: pair.tail, tail: pair.head }));
  const [first, second] = await Promise.all(
    [topical, swapped].map((given) => run(given, { vectors: data.vectors, k: 4 })),
  );
  assert.equal(second.labels, first.labels);
  close(second.fit, first.fit, 1e-3);
  const model = await loadModel(await (await second.toModel()).toBytes(), { vectors: data.vectors });
  assert.equal(
    (await model.predict(swapped)).map(({ predicted }) => predicted - 1),
    [...second.labels],
  );
});

test("the vectors' scale does not matter, even where their squares leave f32", async () => {
  for (const method of [...METHODS, { measure: "concat", paper: true }]) {
    const usual = await run(pairs, { ...method, k: 4 });
    for (const factor of [1e19, 1e30, 1e-22, 1e-30]) {
      const [input, context] = [vectors.input, vectors.context].map((values) => values.map((x) => x * factor));
      const result = await run(pairs, { ...method, k: 4, vectors: { ...vectors, input, context } });
      assert.equal(result.labels, usual.labels);
      close(result.fit, usual.fit, 1e-3);
    }
  }
});

test("vectors that cannot tell terms apart are refused, and a large share of such terms is named", async () => {
  const shared = (value, from = 0) => ({
    ...vectors,
    input: vectors.input.map((x, i) => (i < 19 * from ? x : value(i))),
  });
  const one = (i) => vectors.input[i % 19];
  for (const method of METHODS) {
    for (const value of [one, (i) => one(i) * (1 + Math.floor(i / 19))])
      await rejects(run(pairs, { ...method, vectors: shared(value) }), /All of the terms have the same vector/);
    const { warnings } = await run(pairs, { ...method, k: 4, vectors: shared(one, 240) });
    assert.match(warnings.join(), /About [45]\d% of the terms have the same vector/);
    assert.equal((await run(pairs, { ...method, k: 4 })).warnings, []);
  }
});

test("threads do not change a result", async () => {
  const data = planted({ pairs: 2500, noise: 3, context: true });
  const [one, two] = await Promise.all([1, 2].map((threads) => run(data.pairs, { vectors: data.vectors, threads })));
  for (const key of ["labels", "fit", "tree", "choice"]) assert.equal(two[key], one[key]);
});

test("identical pairs, one term everywhere, zero vectors and self-pairs all work", async () => {
  const zeroed = { ...vectors, input: vectors.input.map((x, i) => (i < 38 ? 0 : x)) };
  const same = Array(300).fill(pairs[5]);
  const hub = pairs.map((pair) => ({ ...pair, head: "head7x" }));
  const selves = pairs.map((pair) => ({ ...pair, tail: pair.head }));
  for (const method of METHODS) {
    assert.is((await run(same, method)).k, 1);
    for (const given of [same, hub, selves, pairs, pairs.slice(0, 2)]) {
      const result = await run(given, { ...method, vectors: zeroed, k: 2 });
      assert.is(result.clusters.length, 2);
      for (const values of [result.fit, result.tree, await result.map()]) assert.ok(values.every(Number.isFinite));
    }
  }
  assert.is((await run(hub, { k: 4 })).scores.ari, 1);
  assert.match((await run(same, { k: 2 })).warnings[0], "above the 1 distinct pair");
});

test("bad input is refused with its cause", async () => {
  await rejects(run("pairs.tsv"), /array of pairs/);
  await rejects(run([]), /at least 2 pairs; got 0 pairs/);
  await rejects(run(pairs.slice(0, 1)), /at least 2 pairs; got 1 pair/);
  const half = [pairs[0], { head: "absent", tail: "tail1x" }];
  await rejects(run(half, { measure: "add" }), /got 1 pair with a vector for both terms/);
  await rejects(run(pairs, { k: 241 }), /241 clusters of 240 pairs/);
  for (const k of [0, 2.5, Number.NaN, [3, -1]]) await rejects(run(pairs, { k }), /`k` must be a whole number/);
  await rejects(run(pairs, { measure: "sum" }), /`measure` must be one of/);
  await rejects(
    run([
      { head: "a", tail: "b" },
      { head: "c", tail: "d" },
    ]),
    /None of the 4 terms/,
  );
  await rejects((await run(pairs, { k: 2 })).cut(999), /999 clusters/);
});

test("cancelling in any stage rejects, and the next call works", async () => {
  for (const when of ["prepare", "link", "cut"]) {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage === when && controller.abort();
    assert.is(await run(pairs, { signal: controller.signal, onProgress }).catch((error) => error.name), "AbortError");
  }
  assert.is((await run(pairs, { k: 4 })).scores.ari, 1);
});

test.run();
