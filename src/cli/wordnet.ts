// In the CLI's bundle this stands in for src/generated/wordnet.js. Parsing that module would double a small job's time.
import { openSync, readSync } from "node:fs";

/** Enough for the module's code before its string. */
const OPENING_BYTES = 1024;

const file = openSync(new URL("../playground/wordnet.js", import.meta.url), "r");

function read(start: number, end: number): string {
  const bytes = Buffer.allocUnsafe(end - start);
  return bytes.toString("latin1", 0, readSync(file, bytes, 0, bytes.length, start));
}

const first = read(0, OPENING_BYTES).indexOf('= "') + 3;

export default { slice: (start: number, end: number): string => read(first + start, first + end) };
