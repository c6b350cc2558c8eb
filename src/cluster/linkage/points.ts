// Pairs as unit vectors in a job's memory.
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import type { LinkageKernels } from "../../generated/linkage.js";
import type { TermTable } from "../../vectors/table.js";
import { type Definition, definitionOf, type Measure } from "../measures.js";

export type LinkageEngine = Engine<LinkageKernels>;

/** The vectors of a `TermTable`. */
export type TermVectors = Pick<TermTable, "dimensions" | "input" | "context">;

/** Pairs as rows of a table of terms. */
export interface TermPairs {
  heads: Int32Array;
  tails: Int32Array;
}

/** The heads or the tails of the points. */
export interface Side {
  /** Each point's row of vectors. */
  terms: Int32Array;
  /** What each point's vector is multiplied by. */
  shares: Block<Float32Array>;
}

export interface Points extends Definition {
  count: number;
  depth: number;
  sides: Side[];
  /** For each part, the unit vectors of all terms. */
  vectors: Block<Float32Array>[];
}

/** The rows that one task of the kernels in rows.ts prepares. */
export const ROWS = 64;

export function rowTasks(rows: number): number {
  return Math.ceil(rows / ROWS);
}

export function range(length: number): Int32Array {
  return new Int32Array(length).map((_, i) => i);
}

/** Writes the fields of an unmanaged class, which must come in its order. Several make an array of them. */
export function putRecords(engine: LinkageEngine, ...records: Record<string, number | Block>[]): Promise<Block> {
  const fields = records.flatMap((record) => Object.values(record));
  return engine.put(Uint32Array.from(fields, (field) => (typeof field === "number" ? field : field.at)));
}

export async function loadPoints(
  engine: LinkageEngine,
  table: TermVectors,
  { heads, tails }: TermPairs,
  measure: Measure,
): Promise<Points> {
  const definition = definitionOf(measure);
  const count = heads.length;
  const depth = table.dimensions;
  const normalise = async (vectors: Block<Float32Array>): Promise<Block<Float32Array>> => {
    const lengths = engine.alloc(Float32Array, vectors.length / depth);
    await engine.parallel("normaliseRows", rowTasks(lengths.length), vectors, lengths, lengths.length, depth);
    return lengths;
  };

  let input = await engine.put(table.input);
  const ends = [await engine.put(heads), await engine.put(tails)];
  let terms = [heads, tails].slice(0, definition.parts.length);
  if (measure === "diff") {
    const differences = engine.alloc(Float32Array, count * depth);
    await engine.parallel("subtractRows", rowTasks(count), differences, input, ends[0], ends[1], count, depth);
    [input, terms] = [differences, [range(count)]];
  }
  const lengths = await normalise(input);
  let context = input;
  if (table.context && definition.parts.some((part) => part.context)) {
    context = await engine.put(table.context);
    await normalise(context);
  }

  const sides: Side[] = [];
  for (let side = 0; side < terms.length; side++) {
    const shares = await engine.put(new Float32Array(count).fill(1));
    if (measure === "concat") {
      await engine.parallel("shareLengths", rowTasks(count), shares, lengths, ends[side], ends[1 - side], count);
    }
    sides.push({ terms: terms[side], shares });
  }
  return { ...definition, count, depth, sides, vectors: definition.parts.map((p) => (p.context ? context : input)) };
}
