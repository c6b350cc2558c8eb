import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { audit, cluster, compare, train } from "../../src/index.js";
import { auditData } from "../../src/report/data/audit.js";
import { trainData } from "../../src/report/data/classifier.js";
import { clusterData } from "../../src/report/data/cluster.js";
import { compareData } from "../../src/report/data/compare.js";
import { fromParts, toParts } from "../../src/report/data/parts.js";
import { withoutFolders } from "../../src/report/data/summary.js";
import { treeTop } from "../../src/report/data/tree.js";
import { seeded } from "../support/random.js";
import { planted } from "./support.js";

const pairAt = ({ terms, heads, tails, relations, stated }, i) => ({
  head: terms[heads[i]],
  tail: terms[tails[i]],
  relation: relations[stated[i]],
});

test("the branches are the groups that the earlier merges leave, numbered in the order of the drawing", () => {
  const picks = fc.array(fc.tuple(fc.nat(), fc.nat()), { maxLength: 30 });
  const property = fc.property(picks, fc.integer({ min: 1, max: 40 }), (picks, branches) => {
    const leaves = picks.length + 1;
    const open = Array.from({ length: leaves }, (_, id) => ({ id, members: [id] }));
    let expected = open.map(({ members }) => members);
    const merges = picks.flatMap((pick, i) => {
      const [a, b] = pick.map((n) => open.splice(n % open.length, 1)[0]);
      open.push({ id: leaves + i, members: [...a.members, ...b.members].sort((x, y) => x - y) });
      if (open.length >= branches) expected = open.map(({ members }) => members);
      return [a.id, b.id, i + 1, a.members.length + b.members.length];
    });
    const { root, branchOf } = treeTop(Float64Array.from(merges), branches);
    const drawn = (fork) => fork.children?.flatMap(drawn) ?? [fork.branch];
    assert.equal(drawn(root), [...expected.keys()]);
    const groups = drawn(root).map((branch) => [...branchOf.keys()].filter((leaf) => branchOf[leaf] === branch));
    assert.equal(groups.map(String).sort(), expected.map(String).sort());
  });
  fc.assert(property, seeded(100));
});

test("each usable pair keeps its own cluster, place and relation, and the list opens with every cluster", async () => {
  const { pairs, vectors } = planted();
  const result = await cluster([{ head: "no", tail: "vector" }, ...pairs], { vectors, k: 4 });
  const { pairs: columns, cut, x, y, facts } = await clusterData(result, {});
  assert.equal(
    pairs.map((_, i) => pairAt(columns, i)),
    pairs,
  );
  assert.equal(
    cut.labels,
    result.rows.slice(1).map(({ cluster }) => cluster - 1),
  );
  assert.equal(
    cut.order.slice(0, 4).map((row) => cut.labels[row]),
    [0, 1, 2, 3],
  );
  for (const axis of [x, y]) assert.equal([axis.length, Math.min(...axis), Math.max(...axis)], [240, 0, 1]);
  assert.is(facts[0], "used 240 of 241 pairs");
});

test("the pairs of each confusion cell are as many as it says, and have its relation", async () => {
  const { pairs, vectors } = planted({ flipped: 40 });
  const {
    scores,
    cells,
    pairs: columns,
    probability,
  } = trainData(await train(pairs, { vectors, model: "logistic" })).test;
  assert.ok(scores.confusion.length > 4);
  scores.confusion.forEach(({ relation, count }, cell) => {
    const own = [...cells.keys()].filter((row) => cells[row] === cell);
    assert.equal(
      own.map((row) => pairAt(columns, row).relation),
      Array(count).fill(relation),
    );
  });
  assert.equal(
    probability,
    probability.toSorted((a, b) => b - a),
  );
});

test("an audit's rows keep their line, reason and likeliest relation", async () => {
  const { pairs, vectors } = planted({ flipped: 3 });
  const result = await audit(pairs, { vectors });
  const data = auditData(result);
  for (const [i, { line, reason, predicted }] of result.rows.entries()) {
    assert.equal(pairAt(data.pairs, i), pairs[line - 1]);
    assert.equal(
      [data.line[i], data.reasons[data.reason[i]]?.reason, data.pairs.relations[data.predicted[i]]],
      [line, reason, predicted],
    );
  }
});

test("pairs that `minFit` sets aside are those that have no cluster in the rows", async () => {
  const { pairs, vectors } = planted();
  const fits = (await cluster(pairs, { vectors, k: 4 })).fit.toSorted();
  const result = await cluster(pairs, { vectors, k: 4, minFit: fits[20] });
  const { setAside, facts } = await clusterData(result, {});
  assert.equal(
    setAside,
    [...pairs.keys()].filter((row) => !result.rows[row].cluster),
  );
  assert.is(facts.at(-1), `set aside ${result.pairs.setAside} that fit poorly`);
});

test("long arrays are kept in parts, and come back whole", async () => {
  const long = Array.from({ length: 6001 }, (_, i) => [`term ${i}`]);
  const data = { pairs: { terms: long, heads: [...long.keys()], none: null }, short: [1] };
  const parts = toParts(data);
  assert.ok(parts.length === 7 && parts[0].length < 200);
  assert.equal(
    await fromParts(
      parts.map((text) => ({ text })),
      () => {},
    ),
    data,
  );
});

test("folders are left out of a text, but not out of its quoted terms", () => {
  const cases = {
    "No vector in /home/ann/data/glove.txt for 2 terms.": "No vector in glove.txt for 2 terms.",
    "C:\\Users\\Ann Lee\\v.bin + /Users/Ann Lee/v1.2/w.bin": "v.bin + w.bin",
    "/tmp/a.tsv and test/b.tsv: 1/2 are the same": "a.tsv and test/b.tsv: 1/2 are the same",
    'file:///srv/x.bin lacks "/m/0abc", "a \\" /b/c"': 'x.bin lacks "/m/0abc", "a \\" /b/c"',
    "hf:Xenova/all-MiniLM-L6-v2": "hf:Xenova/all-MiniLM-L6-v2",
  };
  for (const [text, expected] of Object.entries(cases)) assert.is(withoutFolders(text), expected);
});

test("sources that differ only in their folders stay apart in a comparison", async () => {
  const { pairs, vectors } = planted();
  const named = (name) => ({ name, words: [...vectors.keys()], input: [...vectors.values()] });
  const result = await compare(pairs, { vectors: [named("/a/v.bin"), named("/b/v.bin")], measures: ["add"] });
  assert.equal(
    compareData(result).rows.map(({ vectors }) => vectors),
    ["v.bin (1)", "v.bin (2)"],
  );
});

test.run();
