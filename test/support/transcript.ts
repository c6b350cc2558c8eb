// Runs the commands of a page of the manual, and compares their output with what the page shows.
//
// In a `console` block, a line that starts with "$ " is a command, and the lines below it are its output, in which a
// line "…" stands for any number of lines. A `js` block starts with a comment that names the file to save it as.
// With UPDATE_MANUAL=1, the page gets the real output in place of the one that it shows.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as assert from "uvu/assert";

const GAP = "…";
const BLOCK = /^```(\w*)\n(.*?)^```$/gms;
const COMMAND = /^\$ (.+)\n((?:(?!\$ ).*\n)*)/gm;
const DECIMAL = /\d+\.\d+%?/g;

const linesOf = (text) => text.match(/^.*(?=\n)/gm)?.map((line) => line.trimEnd()) ?? [];
const wordsOf = (line) => line.replace(/\d+/g, "0").replace(/\s+/g, " ");

function sharedStart(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** The real lines, with gaps as in the shown ones. A part after a gap starts at the line most like its first. */
export function excerpt(shown, real) {
  const kept = [];
  let next = 0;
  for (const [i, line] of shown.entries()) {
    if (line === GAP) {
      kept.push(GAP);
      continue;
    }
    if (shown[i - 1] === GAP) {
      const likeness = real.slice(next).map((other) => sharedStart(wordsOf(line), wordsOf(other)));
      next += Math.max(likeness.indexOf(Math.max(...likeness)), 0);
    }
    if (next < real.length) kept.push(real[next++]);
  }
  return shown.at(-1) === GAP ? kept : [...kept, ...real.slice(next)];
}

/** Whether two outputs differ only in spacing, in times, and by at most 0.02 or 2% in a decimal number. */
export function agree(shown, real) {
  const texts = [shown, real].map((text) => text.replace(/[\d.]+ m?s\b/g, "a time").replace(/[ \t]+/g, " "));
  const [rest, otherRest] = texts.map((text) => text.replace(DECIMAL, "0.0"));
  const [numbers, otherNumbers] = texts.map((text) =>
    (text.match(DECIMAL) ?? []).map((number) => Number.parseFloat(number) / (number.endsWith("%") ? 100 : 1)),
  );
  return rest === otherRest && numbers.every((number, i) => Math.abs(number - otherNumbers[i]) <= 0.02);
}

/** Runs a page from top to bottom in `folder`. Every command must succeed. */
export function runPage(page, folder, env, update = Boolean(process.env.UPDATE_MANUAL)) {
  const runCommand = (_, command, shown) => {
    const { status, stdout } = spawnSync("sh", ["-c", `exec 2>&1; ${command}`], { cwd: folder, env, encoding: "utf8" });
    assert.is(status, 0, `${page}: ${command}\n${stdout}`);
    const real = excerpt(linesOf(shown), linesOf(stdout))
      .map((line) => `${line}\n`)
      .join("");
    if (!update && !agree(shown, real)) {
      assert.fixture(real, shown, `${page} shows other output for: ${command}\nUPDATE_MANUAL=1 writes it afresh.`);
    }
    return `$ ${command}\n${real}`;
  };

  const runBlock = (block, language, text) => {
    if (language === "console") {
      assert.match(text, /^\$ /, `${page} has output without a command:\n${text}`);
      return block.replace(COMMAND, runCommand);
    }
    // These make the package and run the tests, so no test can run them.
    if (language === "sh" && linesOf(text).every((line) => line.startsWith("npm "))) return block;
    const name = /^\/\/ (\S+)\n/.exec(text)?.[1];
    assert.ok(name, `${page} has a block that is neither run nor saved:\n${block}`);
    writeFileSync(join(folder, name), text);
    return block;
  };

  const fresh = readFileSync(page, "utf8").replace(BLOCK, runBlock);
  if (update) writeFileSync(page, fresh);
}
