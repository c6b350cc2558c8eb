import { singly } from "../../dataset/triples.js";
import type { Run } from "../../engine/run.js";
import { indicesWhere, joined, pick, range } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import type { TermTable } from "../../vectors/table.js";
import { similarities } from "../upgma/linkage.js";
import { sampleRows } from "./components.js";

const SAMPLE = 128;
/** The cosine of two vectors that differ in direction only by rounding. */
const SAME = 1 - 1e-5;
/** Shares of the terms that have one vector. The second needs enough terms that it is not a few senses of one word. */
const [NEARLY_ALL, MANY, ENOUGH_TERMS] = [0.95, 0.25, 40];

/** Vectors that cannot tell terms apart, as a failing encoder gives, would put most pairs in one cluster. */
export async function checkVariety({ input, dimensions, found }: TermTable, run: Run): Promise<void> {
  const known = indicesWhere(found.length, (term) => found[term]);
  const terms = pick(known, sampleRows(known.length, SAMPLE, 1));
  const n = terms.length;
  if (n < 3) return;
  const rows = joined(...Array.from(terms, (term) => input.subarray(term * dimensions, (term + 1) * dimensions)));
  const all = singly(range(n));
  const cosines = await similarities({ input: rows, dimensions }, all, all, "first", run);
  const isZero = (i: number): boolean => cosines[i * n + i] === 0;
  const alike = (i: number): number =>
    indicesWhere(n, (j) => (isZero(i) ? isZero(j) : cosines[i * n + j] > SAME)).length;
  const share = Math.max(...range(n).map(alike)) / n;
  const fault = `${share < 1 ? `About ${Math.round(100 * share)}%` : "All"} of the terms have the same vector, or multiples of it`;
  if (share >= NEARLY_ALL) throw new RelvecError(`${fault}, so nothing tells their pairs apart. Check \`vectors\`.`);
  if (share >= MANY && n >= ENOUGH_TERMS) run.warn(`${fault}, so their pairs count as alike. Check \`vectors\`.`);
}
