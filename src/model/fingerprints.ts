// A model knows its vectors by their content: a few projections of each training term's vector.
import { Engine } from "../engine/engine.js";
import type { Run } from "../engine/run.js";
import { PRINT } from "../generated/assembly/fingerprint.js";
import { fingerprintKernels } from "../generated/fingerprint.js";
import type { TermTable } from "../vectors/table.js";

/** As a share of the print's length. It lets through rounding to three decimals, or to eight bits. */
const TOLERANCE = 0.05;
/** Values that pass through the kernel's memory at a time. */
const CHUNK = 1 << 16;

/** [terms × PRINT], for the table's first terms. That of a term with no vector is zero. */
export async function fingerprints(table: TermTable, terms: number, run: Run): Promise<Float32Array> {
  const { dimensions, input, context } = table;
  const engine = await Engine.open(fingerprintKernels, run, { light: true });
  const step = Math.ceil(CHUNK / dimensions);
  const [prints, signs, x] = [terms * PRINT, 2 * dimensions, step * dimensions].map((n) =>
    engine.alloc(Float32Array, n),
  );
  await engine.call("drawSigns", signs, signs.length);
  for (const [side, matrix] of (context ? [input, context] : [input]).entries()) {
    for (let first = 0; first < terms; first += step) {
      const rows = Math.min(step, terms - first);
      await engine.write(x, matrix.subarray(first * dimensions, (first + rows) * dimensions));
      await engine.call(
        "addPrints",
        prints.subarray(first * PRINT),
        x,
        signs.subarray(side * dimensions),
        rows,
        dimensions,
      );
    }
  }
  return engine.read(prints);
}

export function hasPrint(prints: Float32Array, term: number): boolean {
  return term >= 0 && prints.subarray(term * PRINT, (term + 1) * PRINT).some(Boolean);
}

/** Sorts the table's rows by whether they have the vector that they had in training, where they have both. */
export async function comparePrints(
  trained: Float32Array,
  trainingRows: Int32Array,
  table: TermTable,
  run: Run,
): Promise<{ same: number[]; changed: number[] }> {
  const prints = await fingerprints(table, trainingRows.length, run);
  const [same, changed]: number[][] = [[], []];
  trainingRows.forEach((term, row) => {
    if (!table.found[row] || !hasPrint(trained, term)) return;
    let [gap, length] = [0, 0];
    for (let part = 0; part < PRINT; part++) {
      const [was, is] = [trained[term * PRINT + part], prints[row * PRINT + part]];
      gap += (was - is) * (was - is);
      length += was * was;
    }
    (gap <= TOLERANCE * TOLERANCE * length ? same : changed).push(row);
  });
  return { same, changed };
}
