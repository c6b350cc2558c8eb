import { test } from "uvu";
import * as assert from "uvu/assert";
import { MEASURES, similar, similarity, similarityMatrix } from "../../src/index.js";
import { close, rejects } from "../support/assert.js";
import { dot, mean, minus, planted, rowsOf, unit } from "../support/planted.js";

const { pairs, vectors } = planted({ pairs: 120, context: true });
const options = { vectors, threads: 1 };

test("the similarity of two pairs is the sum of two cosines, centred on request", async () => {
  const rows = rowsOf(vectors.input, 19).map(unit);
  const add = (terms) => dot(terms[0], terms[2]) + dot(terms[1], terms[3]);
  close(await similarity(pairs[0], pairs[1], options), add(rows), 1e-5);
  const centred = rows.map((row) => unit(minus(row, mean(rows))));
  close(await similarity(pairs[0], pairs[1], { ...options, among: pairs }), add(centred), 1e-5);
});

test("the matrix, two pairs and a search agree under every measure", async () => {
  for (const measure of MEASURES) {
    const own = { ...options, measure, paper: true };
    const [first, second] = rowsOf(await similarityMatrix(pairs, own), 120);
    close(await similarity(pairs[1], pairs[9], own), second[9], 1e-6);
    const { rows } = await similar(pairs, { ...own, like: pairs.slice(0, 2), top: 5 });
    const naive = pairs
      .map(({ head }, i) => [head, (first[i] + second[i]) / 2])
      .slice(2)
      .sort((a, b) => b[1] - a[1])
      .slice(0, 5);
    assert.equal(
      rows.map(({ head }) => head),
      naive.map(([head]) => head),
    );
    close(
      rows.map((row) => row.similarity),
      naive.map(([, value]) => value),
      1e-3,
    );
  }
});

test("a search finds the example's relation, without the example or repeats, whether or not it is in the file", async () => {
  for (const given of [[...pairs, ...pairs], pairs.slice(3)]) {
    const { rows } = await similar(given, { ...options, like: pairs[2], top: 29 });
    assert.ok(rows.every(({ relation, head }) => relation === "r2" && head !== pairs[2].head));
    assert.is(new Set(rows.map(({ head }) => head)).size, 29);
  }
  assert.is((await similar(pairs.slice(1, 5), { ...options, like: pairs[0] })).rows[0].relation, "r0");
  assert.equal((await similar(pairs.slice(0, 1), { ...options, like: pairs[0] })).rows, []);
});

test("bad input is refused with its cause", async () => {
  const absent = { head: "head1x", tail: "absent" };
  await rejects(similar(pairs, options), /`like` is needed/);
  await rejects(similar(pairs, { ...options, like: "a,b" }), /example needs a head and a tail/);
  await rejects(similar(pairs, { ...options, like: absent }), /"absent". Choose another example/);
  await rejects(similar(pairs, { ...options, like: pairs[0], top: 0 }), /`top` must be/);
  await rejects(similar([absent], { ...options, like: pairs[0] }), /has a vector for both terms/);
  await rejects(similarity(pairs[0], absent, options), /"absent"/);
  await rejects(similarityMatrix(Array(40_000).fill(pairs[0]), options), /GiB of memory/);
});

test.run();
