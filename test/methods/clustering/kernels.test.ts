// Each kernel of assembly/clustering beside its naive twin.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { runJob } from "../../../src/engine/engine.js";
import { Run } from "../../../src/engine/run.js";
import { clusterKernels } from "../../../src/generated/cluster.js";
import { centroidsOf, measureFit, reassign, silhouette } from "../../../src/methods/clustering/centroids.js";
import { gatherRows, principalComponents } from "../../../src/methods/clustering/components.js";
import { learnSpace } from "../../../src/methods/clustering/learn.js";
import { dense, findNearest, pointsOf, projected } from "../../../src/methods/clustering/points.js";
import { placePairs, placeTerms, smooth } from "../../../src/methods/clustering/space.js";
import { range } from "../../../src/util/arrays.js";
import { close } from "../../support/assert.js";
import { dot, mean, minus, planted, rowsOf, sum, unit } from "../../support/planted.js";
import { randomValues, seeded } from "../../support/random.js";

const job = (work) => runJob(clusterKernels, new Run({ threads: 1 }), work);
const between = (min, max) => fc.integer({ min, max });

/** Checks `work` on unit points of many counts and widths. */
function forPoints(work) {
  const property = fc.asyncProperty(between(6, 140), between(2, 21), between(1, 999), (count, width, seed) =>
    job(async (engine) => {
      const values = Float32Array.from(rowsOf(randomValues(count * width, seed), width).flatMap(unit));
      const points = await dense(engine, await engine.put(values), width);
      await work({ engine, points, rows: rowsOf(values, width), count, width, seed });
    }),
  );
  return fc.assert(property, seeded(12));
}

const members = (rows, labels, cluster) => rows.filter((_, i) => labels[i] === cluster);

test("points are built from their terms in each layout", () =>
  forPoints(async ({ engine, points, rows, count, width, seed }) => {
    const pairs = { heads: range(count), tails: range(count).map((i) => (i * 7) % count) };
    const weights = randomValues(5 + width, seed + 1);
    const [head, added, offset, distance, cosine, ...slopes] = weights;
    const rest = (h, t) => t.map((x, j) => x - slopes[j] * h[j]);
    const layouts = {
      head: (h) => h,
      joined: (h, t) => unit([...h, ...t]),
      offset: (h, t) => unit(minus(h, t)),
      features: (h, t) => [
        ...rest(h, t).map((r, j) => added * (head * h[j] + r)),
        ...rest(h, t).map((r, j) => offset * (head * h[j] - r)),
        ...minus(h, t).map((x) => distance * Math.abs(x)),
        cosine * dot(h, t),
      ],
    };
    for (const [layout, naive] of Object.entries(layouts)) {
      const built = await pointsOf(engine, { layout, dimensions: width, left: points.values, weights }, pairs);
      close(
        await engine.read(await gatherRows(engine, built)),
        rows.flatMap((h, i) => naive(h, rows[pairs.tails[i]])),
        1e-5,
      );
    }
  }));

test("slopes are those of least squares", () =>
  forPoints(async ({ engine, points, rows, count, width }) => {
    const pairs = { heads: range(count), tails: range(count).map((i) => (i + 1) % count) };
    const { record } = await pointsOf(engine, { layout: "features", dimensions: width, left: points.values }, pairs);
    const slopes = engine.alloc(Float32Array, width);
    await engine.call("fitSlopes", slopes, record, 0.5);
    const centred = rows.map((row) => minus(row, mean(rows)));
    const column = (terms, j) => Array.from(terms, (term) => centred[term][j]);
    const naive = (j) =>
      dot(column(pairs.heads, j), column(pairs.tails, j)) / dot(column(pairs.heads, j), column(pairs.heads, j));
    close(
      await engine.read(slopes),
      Array.from(range(width), (j) => 0.5 * naive(j)),
      1e-5,
    );
  }));

test("the nearest candidates are those of a full sort, and smoothing sums over them", () =>
  forPoints(async ({ engine, points, rows, count, width, seed }) => {
    const k = 1 + (seed % 5);
    const nearest = await findNearest(engine, points, points.values, k);
    const lists = rowsOf(await engine.read(nearest), k);
    rows.forEach((row, i) => {
      const best = rows.map((other) => dot(row, other)).sort((a, b) => b - a);
      close(
        lists[i].map((j) => dot(row, rows[j])),
        best.slice(0, k),
        1e-6,
      );
      assert.is(new Set(lists[i]).size, k);
    });

    const diffused = engine.alloc(Float32Array, count * width);
    await engine.call("diffuse", diffused, points.values, count, width, nearest, k);
    const linked = (i) => [...lists[i].map((j) => rows[j]), ...rows.filter((_, j) => lists[j].includes(i))];
    const spread = rows.map((_, i) => unit(sum(linked(i))));
    close(await engine.read(diffused), spread.flat(), 1e-5);

    await smooth(engine, points, diffused, nearest);
    const moved = (row, i) => unit(sum([row.map((x) => x / 2), unit(sum(lists[i].map((j) => spread[j])))]));
    close(await engine.read(points.values), rows.flatMap(moved), 1e-5);
  }));

test("among many candidates too, the nearest are those of a stable sort, ties included", () =>
  job(async (engine) => {
    // Eighths multiply and add exactly.
    const values = randomValues(500 * 3).map((x) => Math.round(4 * x) / 8);
    const rows = rowsOf(values, 3);
    const points = await dense(engine, await engine.put(values), 3);
    const nearest = await engine.read(await findNearest(engine, points, points.values, 32));
    const naive = (row) => [...rows.keys()].sort((a, b) => dot(row, rows[b]) - dot(row, rows[a])).slice(0, 32);
    assert.equal([...nearest], rows.flatMap(naive));
  }));

test("centroids, fit and the silhouette follow their definitions", () =>
  forPoints(async ({ engine, points, rows, count }) => {
    const labels = range(count).map((i) => (i ? i % 3 : 3));
    const naive = [0, 1, 2, 3].map((cluster) => unit(sum(members(rows, labels, cluster))));
    const centroids = await centroidsOf(engine, points, 4, labels);
    close(await engine.read(centroids), naive.flat(), 1e-5);
    close(
      await measureFit(engine, points, centroids, labels),
      rows.map((row, i) => dot(row, naive[labels[i]])),
      1e-5,
    );

    const widths = rows.map((row, i) => {
      const others = (cluster) => members(rows, labels, cluster).filter((other) => other !== row);
      const distance = (cluster) => 1 - dot(row, mean(others(cluster)));
      if (!others(labels[i]).length) return [0];
      const [own, next] = [distance(labels[i]), Math.min(...[0, 1, 2, 3].filter((c) => c !== labels[i]).map(distance))];
      return [(next - own) / Math.max(own, next)];
    });
    close(await silhouette(engine, points, 4, labels), mean(widths)[0], 1e-4);
  }));

test("reassignment keeps every cluster, and ends with each point at its nearest centroid", () =>
  forPoints(async ({ engine, points, rows, count, width }) => {
    const many = Math.floor(count / 2);
    assert.is(
      new Set(
        (
          await reassign(
            engine,
            points,
            many,
            range(count).map((i) => i % many),
          )
        ).labels,
      ).size,
      many,
    );
    const { labels, centroids } = await reassign(
      engine,
      points,
      2,
      range(count).map((i) => i % 2),
    );
    const centres = rowsOf(await engine.read(centroids), width);
    rows.forEach((row, i) => void assert.ok(dot(row, centres[labels[i]]) >= dot(row, centres[1 - labels[i]]) - 1e-6));
  }));

test("principal components are eigenvectors of the counted points' scatter, for tall data and for wide", async () => {
  for (const [count, width] of [
    [200, 11],
    [9, 150],
  ]) {
    const values = randomValues(count * width).map((x, i) => 1 + x * ([27, 9, 3][i % width] ?? 0.1));
    const counts = range(count).map((i) => 1 + (i % 3));
    const rows = rowsOf(values, width);
    const repeated = rows.flatMap((row, i) => Array(counts[i]).fill(row));
    await job(async (engine) => {
      const points = await dense(engine, await engine.put(values), width);
      const projection = await principalComponents(engine, points, { rank: 3, seed: 1, counts });
      const centre = mean(repeated);
      close(projection.mean, centre, 1e-4);
      const basis = rowsOf(projection.basis, width);
      const centred = repeated.map((row) => minus(row, centre));
      for (const [i, axis] of basis.entries()) {
        close(unit(sum(centred.map((row) => row.map((x) => x * dot(row, axis))))), axis, 1e-3);
        assert.ok(Math.abs(axis[i]) > 0.8);
      }
      const naive = rows.flatMap((row) => unit(basis.map((axis) => dot(minus(row, centre), axis))));
      close(await engine.read((await projected(engine, points, projection)).values), naive, 1e-4);
    });
  }
});

test("a learnt space places its own pairs exactly where it learnt them", () =>
  job(async (engine) => {
    const { vectors } = planted({ pairs: 300, context: true });
    const table = {
      dimensions: 19,
      input: vectors.input,
      context: vectors.context,
      found: new Uint8Array(600).fill(1),
    };
    // Few heads with many tails each, so that the slopes count.
    const pairs = { heads: range(300).map((i) => 2 * (i % 20)), tails: range(300).map((i) => 2 * i + 1) };
    const { space, points } = await learnSpace(engine, { table }, pairs, 1);
    assert.ok(space.arrays.smoothed && space.arrays.weights.subarray(5).some(Boolean));
    const terms = engine.alloc(Float32Array, 600 * space.settings.termWidth);
    await placeTerms(engine, space, table, terms);
    const placed = await placePairs(engine, space, terms, pairs);
    assert.equal(await engine.read(placed.values), await engine.read(points.values));
  }));

test.run();
