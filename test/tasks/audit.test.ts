import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { audit, readPairs } from "../../src/index.js";
import { families, familyOf } from "../methods/network/world.js";
import { rejects } from "../support/assert.js";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { vectorText } from "../support/world.js";

const { pairs, vectors } = families({ count: 60 });
const quick = { vectors, threads: 1, hidden: [48], folds: 3 };
const turn = (pair) => ({ ...pair, head: pair.tail, tail: pair.head });

test("each kind of fault rises to the top with its reason", async () => {
  const spoiled = pairs.map((pair, i) => {
    const relation = pair.relation === "is-a" ? "role0" : "is-a";
    if (i < 3) return { ...pair, relation, fault: "another relation", truth: pair.relation };
    if (i < 6) return { ...turn(pair), fault: "wrong way round", truth: pair.relation };
    const other = pairs.findLast(
      ({ relation, head }, j) => j < 9 * i && relation === pair.relation && familyOf(head) !== familyOf(pair.head),
    );
    return i < 9 ? { ...pair, tail: other.tail, fault: "unrelated terms", truth: pair.relation } : pair;
  });
  const result = await audit(spoiled, quick);
  const found = result.rows.slice(0, 20).filter((row) => row.fault);
  assert.ok(found.length >= 8, String(found.length));
  for (const row of found) assert.equal([row.reason, row.predicted], [row.fault, row.truth]);
  assert.ok(result.rows.every((row, i) => !i || row.suspicion <= result.rows[i - 1].suspicion));
  assert.ok(result.rows.every((row) => row.head === spoiled[row.line - 1].head));
  assert.is(result.suspects, result.rows.filter((row) => row.suspicion > 0.5).length);
  assert.is(
    Object.values(result.reasons).reduce((a, b) => a + b),
    result.suspects,
  );
  assert.ok(result.suspects < 20 && result.agreement > 0.95);
});

test("`suspects` counts rows, repeats too, and `line` holds after the caller sorts the pairs", async () => {
  const spoiled = pairs.map((pair, i) => (i < 4 ? turn(pair) : pair));
  const lines = [...spoiled, ...spoiled.slice(0, 4)].map(({ head, tail, relation }) =>
    [head, tail, relation].join("\t"),
  );
  const read = await readPairs(new Blob([["head\ttail\trelation", ...lines].join("\n")]));
  const { rows, suspects } = await audit(read.reverse(), quick);
  assert.ok(suspects >= 6);
  assert.equal(
    rows.slice(0, suspects),
    rows.filter(({ suspicion }) => suspicion > 0.5),
  );
  for (const { head, tail, relation, line } of rows) assert.is(lines[line - 2], [head, tail, relation].join("\t"));
});

test("a taxonomy with one relation can be audited", async () => {
  const taxonomy = pairs.filter(({ relation }) => relation === "is-a");
  const { rows } = await audit([...taxonomy.slice(1), turn(taxonomy[0])], quick);
  assert.equal([rows[0].line, rows[0].reason], [taxonomy.length, "wrong way round"]);
});

test("a relation with one triple is not suspect for being rare", async () => {
  const { rows } = await audit([{ ...pairs[0], relation: "rare" }, ...pairs.slice(1)], { ...quick, epochs: 10 });
  assert.ok(rows.find(({ relation }) => relation === "rare").suspicion < 0.5);
});

test("repeats share a verdict, rows with no relation come last, and threads change nothing", async () => {
  const given = [{ head: pairs[0].head, tail: pairs[1].tail }, ...pairs, pairs[0]];
  const [one, three] = await Promise.all([1, 3].map((threads) => audit(given, { ...quick, epochs: 4, threads })));
  assert.equal(one.rows, three.rows);
  assert.is(one.rows.length, given.length);
  assert.equal([one.rows.at(-1).line, one.rows.at(-1).suspicion], [1, undefined]);
  const [first, repeat] = [2, given.length].map((line) => one.rows.find((row) => row.line === line));
  assert.equal(repeat, { ...first, line: given.length });
});

test("too few triples or folds are refused", async () => {
  await rejects(audit(pairs.slice(0, 2), quick), /2 triples are too few to audit in 3 folds/);
  await rejects(audit(pairs, { ...quick, folds: 1 }), /`folds` must be/);
});

test("the command writes each row with its line in the file and its other columns", () => {
  const lines = pairs.slice(0, 60).map(({ head, tail, relation }, i) => `${head},${relation},${tail},note ${i}\n`);
  const folder = scratch({
    "graph.csv": `head,relation,tail,note\n\n${lines.join("")}`,
    "vectors.txt": vectorText(vectors),
  });
  const args = ["audit", "graph.csv", "--vectors", "vectors.txt", "--epochs", "3"];
  const { stdout, stderr } = relvec(folder, [...args, "-o", "out.tsv", "--json"]);
  assert.is(JSON.parse(stdout).pairs.used, 60, stderr);
  const [header, ...rows] = readFileSync(join(folder, "out.tsv"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("\t"));
  assert.equal(header, ["head", "tail", "relation", "suspicion", "reason", "predicted", "line", "note"]);
  assert.is(rows.length, 60);
  for (const row of rows) assert.is(row[7], `note ${row[6] - 3}`);
  assertFails(relvec(folder, [...args, "-o", "graph.csv"]), /also an input/);
});

test.run();
