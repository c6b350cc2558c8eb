import { test } from "uvu";
import * as assert from "uvu/assert";
import { paint, Summary } from "../../src/cli/terminal.js";

function shown(fill) {
  const summary = new Summary(paint({ isTTY: false }));
  fill(summary);
  return summary.toString();
}

test("a table aligns text left and numbers right, by width on screen", () => {
  const rows = [
    ["車輪", 12, 0.5],
    ["wheel", 3, 1],
  ];
  const text = shown((summary) => summary.table(["term", "n", "share"], rows));
  assert.is(text, "  term    n  share\n  車輪   12  0.500\n  wheel   3  1.000\n");
});

test("scores that are all 0 or 1 keep their decimals, and counts get none", () => {
  const text = shown((summary) => summary.table(["rows", "recall"], [[1, 1]]));
  assert.is(text, "  rows  recall\n     1   1.000\n");
});

test("control characters in users' text are spelled out", () => {
  const term = "a\x1b[2J\x9b\r\u202eb";
  const text = shown((summary) => {
    summary.heading(term);
    summary.line(term);
    summary.aside(term);
    summary.table([term], [[term]]);
  });
  assert.is(text.split("a\\u001b[2J\\u009b\\u000d\\u202eb").length, 6);
});

test.run();
