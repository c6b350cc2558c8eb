import { Random } from "../../src/util/random.js";

/** Settings for fast-check that make a property repeat exactly. */
export const seeded = (numRuns = 30) => ({ seed: 20170907, numRuns });

/** Values uniform in ±1. */
export function randomValues(length, seed = 1) {
  const random = new Random(seed);
  return Float32Array.from({ length }, () => 2 * random.unit() - 1);
}
