import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { audit, readPairs } from "../../src/index.js";
import { families, familyOf } from "../methods/network/world.js";
import { rejects } from "../support/assert.js";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { citizens, keyOf, taxonomy, triple, withhold } from "../support/graphs.js";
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
  // A wrong tail here makes its part's true edge as suspect, so it need not pass 0.5.
  for (const { fault, truth, reason = "unrelated terms", predicted } of found)
    assert.equal([reason, predicted], [fault, truth]);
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

test("a wrong parent gets a better one, whether the edges are stated one way or both, and in any order", async () => {
  const wrong = { "red oak": "elm", "giant cod": "owl" };
  const tree = taxonomy().map(({ head, tail }) => triple(head, "broader", wrong[head] ?? tail));
  const both = [...tree, ...tree.map(({ head, tail }) => triple(tail, "narrower", head))];
  const [one, two, turned] = await Promise.all(
    [tree, both, both.toReversed()].map((graph) => audit(graph, { threads: 1, folds: 2 })),
  );
  assert.equal(two.inverses, [["broader", "narrower"]]);
  for (const [{ rows, suspects }, halves] of [
    [one, 1],
    [two, 2],
  ]) {
    const worst = rows.slice(0, 2 * halves).filter(({ relation }) => relation === "broader");
    assert.equal(worst.map(({ head, better }) => `${head}: ${better}`).sort(), ["giant cod: cod", "red oak: oak"]);
    assert.ok(worst.every(({ evidence, better, tail }) => evidence.startsWith(`${better} fits better than ${tail}: `)));
    assert.ok(suspects >= 2 * halves && rows.every(({ reason }, i) => Boolean(reason) === i < suspects));
  }
  assert.is(two.rows[0].suspicion, two.rows[1].suspicion);
  assert.equal(
    one.rows,
    two.rows.filter(({ relation }) => relation === "broader"),
  );
  assert.equal(...[two, turned].map(({ rows }) => rows.map(({ line, ...row }) => row)));
});

test("candidates are judged against the graph, each relation on its own, with a threshold", async () => {
  const [graph, held] = withhold(citizens(), 0.1);
  const right = held.filter(
    ({ head, relation }) => relation === "citizen_of" && graph.some((edge) => edge.head === head),
  );
  const wrong = right.map((edge) => ({ ...edge, tail: `K${(Number(edge.tail[1]) + 3) % 8}` }));
  const odd = [{ ...right[0], relation: "born_in" }, triple("P1", "admires", "P2"), triple("P1", "knows", "Z9")];
  const { rows, threshold } = await audit(graph, {
    candidates: [...right, ...wrong, ...odd],
    precision: 0.8,
    threads: 1,
    folds: 2,
  });
  const accepted = rows.filter(({ suspicion }) => suspicion <= threshold.suspicion);
  assert.is(accepted.length, threshold.rows);
  assert.ok(accepted.filter(({ line }) => line <= right.length).length > 0.8 * Math.max(accepted.length, right.length));
  assert.ok(rows.find((row) => keyOf(row) === keyOf(odd[0])).reason);
  assert.equal(
    rows.slice(-2).map(({ suspicion, evidence }) => [suspicion, evidence]),
    ["admires", "Z9"].map((name) => [undefined, `nothing is known of ${name}`]),
  );
  await rejects(audit(graph, { precision: 0.8 }), /is for `candidates`/);
});

test("a candidate that the hierarchy implies is true, and one that would close a cycle is not", async () => {
  const candidates = [triple("red oak", "is_a", "being"), triple("tree", "is_a", "oak")];
  const { rows } = await audit(taxonomy(), { candidates, threads: 1, folds: 2, epochs: 1 });
  assert.equal(
    rows.map(({ line, suspicion, reason }) => [line, suspicion, reason]),
    [
      [2, 1, "cycle"],
      [1, 0, "redundant"],
    ],
  );
});

test("the user's own column of evidence is kept, and a row's sentence is read", async () => {
  const rows = pairs.slice(0, 200).map(({ head, tail }, i) => {
    const relation = i % 2 ? "helps" : "harms";
    return {
      head,
      tail,
      relation: i === 7 ? "harms" : relation,
      sentence: `The ${head} ${relation} the ${tail}.`,
      evidence: `source ${i}`,
    };
  });
  const [worst] = (await audit(rows, quick)).rows;
  assert.equal([worst.input_evidence, worst.predicted], ["source 7", "helps"]);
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
    .slice(0, -1)
    .split("\n")
    .map((line) => line.split("\t"));
  assert.equal(header, [
    "head",
    "tail",
    "relation",
    "suspicion",
    "reason",
    "predicted",
    "line",
    "note",
    "evidence",
    "better",
  ]);
  assert.is(rows.length, 60);
  for (const row of rows) assert.is(row[7], `note ${row[6] - 3}`);
  assertFails(relvec(folder, [...args, "-o", "graph.csv"]), /also an input/);
});

test("the summary tells of candidates that were not judged, and of terms in another case", async () => {
  const folder = scratch();
  const candidates = join(folder, "proposed.csv");
  writeFileSync(candidates, "head,relation,tail\nmilan,onContinent,Europe\nMilan,twinnedWith,Lyon\n");
  const graph = join(folder, "atlas.json");
  const atlas = await readPairs("docs/examples/atlas.ttl");
  writeFileSync(graph, JSON.stringify(atlas).replaceAll("http://example.org/atlas/", ""));
  const { stdout, stderr } = relvec(folder, ["audit", graph, "--candidates", candidates]);
  assert.match(stdout + stderr, "Could not judge 1 row, such as line 3: nothing is known of twinnedWith.");
  assert.match(stderr, 'different terms: "Milan" and "milan".');
});

test.run();
