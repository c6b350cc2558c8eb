// The rows that say when to stop and how sure to be.
import type { Random } from "../../engine/random.js";
import { selectRows, type Triples } from "../../pairs/indexed.js";
import { indicesWhere, tally } from "../groups.js";
import type { Sampler } from "./samples.js";
import type { Trainer } from "./trainer.js";

const HELD_SHARE = 0.15;
/** More rows than this would cost time and tell nothing new. */
const MOST_ROWS = 3000;

/** Splits off validation rows. A pair's triples stay together, and every relation keeps most of its own. */
export function holdOut(triples: Triples, relationCount: number, random: Random): [kept: Triples, held: Triples] {
  const { heads, tails, relations } = triples;
  const n = heads.length;
  const share = Math.min(HELD_SHARE, MOST_ROWS / n);
  // Rounded by chance, so that a relation with few triples is held out as often as any, but never left with none.
  const quotas = tally(relations, relationCount).map((count) => Math.min(count - 1, count * share + random.unit()));
  const pairOf = (row: number): number => heads[row] * 2 ** 26 + tails[row];
  const pairs = new Set<number>();
  for (const row of shuffledRows(n, random)) if (quotas[relations[row]]-- > 0) pairs.add(pairOf(row));
  const select = (held: boolean): Triples =>
    selectRows(
      triples,
      indicesWhere(n, (row) => pairs.has(pairOf(row)) === held),
    );
  const kept = select(false);
  return kept.heads.length ? [kept, select(true)] : [triples, kept];
}

export function shuffledRows(count: number, random: Random): Int32Array {
  return random.shuffle(indicesWhere(count, () => true));
}

export interface Verdict {
  /** What training minimises, after calibration. */
  objective: number;
  loss: number;
  accuracy: number;
  /** The inverse temperatures of the relations with context and without, and of the links. */
  sharpness: number[];
}

/** Returns a function that scores the network as it stands on `triples`, and calibrates it. */
export async function validator(
  trainer: Trainer,
  sampler: Sampler,
  triples: Triples,
  random: Random,
): Promise<() => Promise<Verdict>> {
  const { engine } = trainer;
  const rows = shuffledRows(triples.heads.length, random).subarray(0, MOST_ROWS);
  const asGiven = await sampler.draw(triples, rows, { veil: "none", corrupt: false }, engine.run);
  const asNew = await sampler.draw(triples, rows, { veil: "context", corrupt: false }, engine.run);
  const corrupted = await sampler.draw(triples, rows, { veil: "random", corrupt: true }, engine.run);

  const judge = (samples: Int32Array, of: "relations" | "links") =>
    engine.scope(async () => {
      const inference = await trainer.infer(samples);
      // A few rows that are all right would ask for certainty, so leaving 1 has a price that more rows outweigh.
      const price = (sharpness: number) => (sharpness + 1 / sharpness - 2) / rows.length;
      const best = await minimise(async (sharpness) => (await inference.loss(of, sharpness)) + price(sharpness));
      return { ...best, accuracy: await inference.accuracy() };
    });
  return async () => {
    const given = await judge(asGiven, "relations");
    const fresh = trainer.shape.features.includes("graph") ? await judge(asNew, "relations") : given;
    const links = await judge(corrupted, "links");
    return {
      objective: given.value + fresh.value + links.value,
      loss: given.value,
      accuracy: given.accuracy,
      sharpness: [given.at, fresh.at, links.at],
    };
  };
}

/** Golden-section search for the least of a convex function of sharpness, to about 0.02. */
async function minimise(f: (x: number) => Promise<number>): Promise<{ at: number; value: number }> {
  const ratio = (3 - Math.sqrt(5)) / 2;
  let [near, far] = [0.02, 4];
  let at = near + ratio * (far - near);
  let value = await f(at);
  for (let i = 0; i < 11; i++) {
    const next = at + ratio * (far - at);
    const nextValue = await f(next);
    if (nextValue < value) [near, at, value] = [at, next, nextValue];
    else [near, far] = [next, near];
  }
  return { at, value };
}
