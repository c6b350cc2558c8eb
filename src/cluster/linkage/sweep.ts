// Compares pairs strip by strip. Pairs share terms, so a strip's terms are multiplied with the terms of the pairs
// before it, and each similarity is put together from those tables.
import type { Block } from "../../engine/block.js";
import type { Stage } from "../../engine/board.js";
import { type LinkageEngine, type Points, putRecords, rowTasks } from "./points.js";

/** The columns that one task of `fillTable` fills. */
const WIDTH = 128;

export interface Sweep {
  /** The first pair that has a row. */
  first: number;
  /** How many pairs, from the start, a strip that ends at `end` is compared with. */
  columns(end: number): number;
  /** The stage that uses the rows from `start` to `end`. */
  consume(tables: Block, start: number, end: number): Stage;
  /** The share of the run's stage that is done with the strip that ends at `end`. */
  progress(end: number): number;
}

/** One side's terms, numbered by first appearance both overall and within each strip. */
function numberTerms(terms: Int32Array, termCount: number, first: number, height: number) {
  const numbers = new Int32Array(termCount).fill(-1);
  const all: number[] = [];
  // A row of similarities is put together four columns at a time.
  const columns = new Int32Array(terms.length + 3);
  const termsBefore = new Int32Array(terms.length + 1);
  terms.forEach((term, pair) => {
    if (numbers[term] < 0) numbers[term] = all.push(term) - 1;
    columns[pair] = numbers[term];
    termsBefore[pair + 1] = all.length;
  });

  const rows = new Int32Array(terms.length);
  const stripTerms = new Int32Array(terms.length);
  const stripSizes: number[] = [];
  numbers.fill(-1);
  for (let start = first; start < terms.length; start += height) {
    let next = start;
    for (let pair = start; pair < Math.min(terms.length, start + height); pair++) {
      const term = terms[pair];
      if (numbers[term] < start) {
        stripTerms[next] = term;
        numbers[term] = next++;
      }
      rows[pair] = numbers[term] - start;
    }
    stripSizes.push(next - start);
  }
  return { all: Int32Array.from(all), columns, termsBefore, rows, stripTerms, stripSizes };
}

export function sweep(engine: LinkageEngine, points: Points, job: Sweep): Promise<void> {
  return engine.scope(async () => {
    const { count, depth } = points;
    // Taller strips meet a term less often, and lower ones keep their tables in the cache.
    const height = Math.min(count - job.first, points.sides.length > 1 ? 256 : 64);
    const sides = [];
    for (const { terms, shares } of points.sides) {
      const numbered = numberTerms(terms, points.vectors[0].length / depth, job.first, height);
      sides.push({
        ...numbered,
        shares,
        all: await engine.put(numbered.all.subarray(0, numbered.termsBefore[job.columns(count)])),
        columns: await engine.put(numbered.columns),
        rows: await engine.put(numbered.rows),
        stripTerms: await engine.put(numbered.stripTerms),
      });
    }

    const packing = engine.alloc(Float32Array, engine.threads * 8 * depth);
    const parts = [];
    for (const [part, vectors] of points.vectors.entries()) {
      const side = sides[points.parts[part].side];
      const terms = side.all.length;
      const panels = engine.alloc(Float32Array, (terms + 7) * depth);
      await engine.parallel("packRows", rowTasks(terms), panels, packing, vectors, side.all, terms, depth);
      parts.push({ ...side, vectors, panels, strip: engine.alloc(Float32Array, height * depth) });
    }

    const factors = [];
    for (const [a, b] of points.factors) {
      const [left, right] = [parts[a], parts[b]];
      const stride = oddLines(right.all.length + 3);
      factors.push({ left, right, stride, table: engine.alloc(Float32Array, height * stride) });
    }
    const records = factors.map(({ left, right, stride, table }) => ({
      table,
      stride,
      rows: left.rows,
      columns: right.columns,
      rowShares: left.shares,
      columnShares: right.shares,
    }));
    const tables = await putRecords(engine, {
      factors: await putRecords(engine, ...records),
      count: factors.length,
      multiplies: Number(points.multiplies),
      scratch: engine.alloc(Float32Array, engine.threads * oddLines(count)),
      stride: oddLines(count),
    });

    for (let start = job.first, strip = 0; start < count; start += height, strip++) {
      const end = Math.min(count, start + height);
      const stages: Stage[] = [];
      for (const { stripSizes, stripTerms, vectors, strip: out } of parts) {
        const [terms, rows] = [stripTerms.subarray(start), stripSizes[strip]];
        stages.push(engine.stage("gatherRows", rowTasks(rows), out, depth, vectors, terms, 0, rows, depth));
      }
      for (const { left, right, stride, table } of factors) {
        const columns = right.termsBefore[job.columns(end)];
        const shape = [left.stripSizes[strip], columns, depth] as const;
        const tasks = Math.ceil(columns / WIDTH);
        stages.push(engine.stage("fillTable", tasks, table, stride, left.strip, right.panels, ...shape));
      }
      engine.run.towards(job.progress(end));
      await engine.pipeline([...stages, job.consume(tables, start, end)]);
    }
  });
}

/** A stride for rows of `length` floats. An odd number of cache lines spreads a column over all cache sets. */
export function oddLines(length: number): number {
  return (Math.ceil(length / 16) | 1) * 16;
}
