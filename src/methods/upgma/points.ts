// Pairs as unit vectors in a job's memory.

import type { IndexedPairs } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import { ROWS } from "../../generated/assembly/upgma/rows.js";
import type { LinkageKernels } from "../../generated/linkage.js";
import { range } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import type { TermTable } from "../../vectors/table.js";
import { DEFINITIONS, type Measure, type MeasureDefinition, needsContext } from "./measures.js";

export type LinkageEngine = Engine<LinkageKernels>;

/** The vectors of a `TermTable`. */
export type TermVectors = Pick<TermTable, "dimensions" | "input" | "context">;

/** The terms' vectors [· × depth]. `context` is `input` where the measure does not use it. */
export interface TermBlocks {
  input: Block<Float32Array>;
  context: Block<Float32Array>;
  depth: number;
}

/** The heads or the tails of the points. */
export interface PairSide {
  /** Each point's row of vectors. */
  terms: Int32Array;
  /** What each point's vector is multiplied by. */
  shares: Block<Float32Array>;
  /** The length of each row before it was scaled. */
  lengths: Float32Array;
}

export interface PairVectors extends MeasureDefinition {
  count: number;
  depth: number;
  sides: PairSide[];
  /** For each part, the unit vectors of all terms. */
  vectors: Block<Float32Array>[];
}

/** The tasks in which the kernels of rows.ts prepare so many rows. */
export function rowTasks(rows: number): number {
  return Math.ceil(rows / ROWS);
}

export async function loadTerms(engine: LinkageEngine, table: TermVectors, measure: Measure): Promise<TermBlocks> {
  const input = await engine.put(table.input);
  if (!needsContext(measure)) return { input, context: input, depth: table.dimensions };
  if (table.context) return { input, context: await engine.put(table.context), depth: table.dimensions };
  throw new RelvecError(
    `The measure ${measure} needs output vectors, and these vectors have none. Give \`contextVectors\`, or use another measure.`,
  );
}

/** Scales the rows to unit length, and returns the lengths that they had. */
async function normalise(engine: LinkageEngine, vectors: Block<Float32Array>, depth: number): Promise<Float32Array> {
  const block = engine.alloc(Float32Array, vectors.length / depth);
  await engine.parallel("normaliseRows", rowTasks(block.length), vectors, block, block.length, depth);
  const lengths = await engine.read(block);
  if (lengths.every(Number.isFinite)) return lengths;
  throw new RelvecError("A vector holds NaN, an infinity or values near 1e38. Check the vectors.");
}

/** It scales the terms' vectors where they are. */
export async function loadPoints(
  engine: LinkageEngine,
  { input, context, depth }: TermBlocks,
  { heads, tails }: IndexedPairs,
  measure: Measure,
): Promise<PairVectors> {
  const definition = DEFINITIONS[measure];
  const count = heads.length;
  const tasks = rowTasks(count);
  const ends = [await engine.put(heads), await engine.put(tails)];
  let terms = [heads, tails].slice(0, definition.parts.length);
  if (measure === "diff") {
    const offsets = engine.alloc(Float32Array, count * depth);
    await engine.parallel("gatherRows", tasks, offsets, depth, input, ends[0], 0, count, depth);
    await engine.parallel("addRows", tasks, offsets, -1, input, ends[1], count, depth);
    [input, terms] = [offsets, [range(count)]];
  }
  const lengths = await normalise(engine, input, depth);
  if (needsContext(measure)) await normalise(engine, context, depth);

  const lengthBlock = await engine.put(lengths);
  const sides: PairSide[] = [];
  for (let side = 0; side < terms.length; side++) {
    const shares = await engine.put(new Float32Array(count).fill(1));
    if (measure === "concat") {
      await engine.parallel("shareLengths", tasks, shares, lengthBlock, ends[side], ends[1 - side], count);
    }
    sides.push({ terms: terms[side], shares, lengths });
  }
  return { ...definition, count, depth, sides, vectors: definition.parts.map((p) => (p.context ? context : input)) };
}
