import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { tsv, vectorText, world } from "../support/world.js";

const { vectors, pairs, words } = world();
const folder = scratch({ "v.txt": vectorText(vectors), "triples.tsv": tsv(pairs), "names.tsv": "to-tool\tthing\n" });
const read = (name) => readFileSync(join(folder, name), "utf8");
const succeed = (line, input) => {
  const { status, stdout, stderr } = relvec(folder, line.split(" "), input);
  assert.is(status, 0, stderr);
  return stdout;
};

test("train saves a model, writes its test rows and reports its scores", () => {
  mkdirSync(join(folder, "out"));
  const summary = JSON.parse(
    succeed("train triples.tsv --vectors v.txt --model logistic --map names.tsv -o out/m --rows rows.csv --json"),
  );
  assert.equal([summary.pairs.used, summary.scores.accuracy, summary.relations[0]], [240, 1, "thing"]);
  assert.ok(summary.loss > 0 && summary.seconds.total > 0);
  assert.match(read("rows.csv"), /^head,tail,relation,predicted,probability,correct\n/);
});

test("predict finds the vectors from another folder, and keeps every row and column", () => {
  const input = `head,tail,probability\n${words[0]},${words[1]},x\nzzz,qqq,y\n`;
  const { stdout } = relvec(join(folder, "out"), ["predict", "m", "-", "--top", "2"], input);
  const [header, first, second] = stdout.split("\n").map((line) => line.split("\t"));
  assert.equal(header, [
    "head",
    "tail",
    "predicted",
    "probability",
    "predicted2",
    "probability2",
    "input_probability",
    "unknown",
  ]);
  assert.equal([first[2], second], ["thing", ["zzz", "qqq", "", "", "", "", "y", "zzz, qqq"]]);
});

test("with --no-header, any partition of the input gives its own part of the output", () => {
  const lines = ["left\tright\n", "head\ttail\n", `${words[0]}\t${words[1]}\n`, `a, b\t${words[2]}\n`];
  const stage = (part) => succeed("predict out/m - --no-header --columns head,tail", part.join(""));
  const whole = stage(lines);
  assert.is(whole.split("\n").length, lines.length + 1);
  assert.is([lines.slice(0, 1), [], lines.slice(1)].map(stage).join(""), whole);
});

test("evaluate and explain print their scores beside the baselines", () => {
  assert.match(succeed("evaluate out/m triples.tsv --relation thing"), /model +1\.000.*\n +commonest relation +0\.\d+/);
  assert.match(succeed("explain triples.tsv --vectors v.txt --relation to-tool -o weights.tsv"), /top 1 +1\.000/);
  assert.match(read("weights.tsv"), /^rank\tside\tdimension\tweight\n1\ttail\t1\t/);
});

test("a field that the first rows lack is not lost in silence", () => {
  const line = (extra) => `${JSON.stringify({ head: words[0], tail: words[1], ...extra })}\n`;
  const input = line({ id: 1 }).repeat(6000) + line({ note: "x" });
  assertFails(relvec(folder, ["predict", "out/m"], input), /the field "note".*FILE\.jsonl/);
  succeed("predict out/m -o late.jsonl", input);
  assert.is(JSON.parse(read("late.jsonl").trim().split("\n").at(-1)).note, "x");
});

test("--keep takes names with a comma in brackets", () => {
  const directed = tsv(pairs).replaceAll(/to-(\w+)/g, "$1(e1,e2)");
  const { relations } = JSON.parse(
    succeed("train - --vectors v.txt --model logistic --keep tool(e1,e2),place(e1,e2) --json", directed),
  );
  assert.equal(relations, ["place(e1,e2)", "tool(e1,e2)"]);
});

test("a failure leaves files as they were", () => {
  assertFails(relvec(folder, ["predict", "out/m", "triples.tsv", "-o", "v.txt"]), /also an input/);
  assert.is(read("v.txt"), vectorText(vectors));
  assertFails(relvec(folder, ["predict", "out/m", "-o", "none.tsv"], "head\ttail\nzzz\tqqq\n"), /None of the 2 terms/);
  assert.not(existsSync(join(folder, "none.tsv")));
  writeFileSync(join(folder, "cut"), readFileSync(join(folder, "out/m")).subarray(0, 500));
  assertFails(relvec(folder, ["evaluate", "cut", "triples.tsv"]), /cut is damaged/);
});

test("moved vectors are asked for, and then pass", () => {
  renameSync(join(folder, "v.txt"), join(folder, "moved.txt"));
  assertFails(relvec(folder, ["predict", "out/m", "triples.tsv"]), /v\.txt, which is no longer there.*--vectors/);
  assert.is(JSON.parse(succeed("predict out/m triples.tsv --vectors moved.txt --json")).pairs.used, 240);
});

test.run();
