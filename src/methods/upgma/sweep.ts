// Compares pairs strip by strip. Pairs share terms, so a strip's terms are multiplied with the terms of the pairs
// before it, and each similarity is put together from those tables.
import type { Block } from "../../engine/block.js";
import { panelColumns } from "../../engine/product.js";
import type { Stage } from "../../engine/task-queue.js";
import { PANEL } from "../../generated/assembly/matrix.js";
import { Factor, Tables, WIDTH } from "../../generated/assembly/upgma/tables.js";
import { range } from "../../util/arrays.js";
import { type LinkageEngine, type PairVectors, rowTasks } from "./points.js";
import { GATHER_COST, STRIP_HEIGHT } from "./tuning.js";

export interface Sweep {
  /** The first pair that has a row. */
  first: number;
  /** How many pairs, from the start, a strip that ends at `end` is compared with. */
  columns(end: number): number;
  /** The stage that uses the rows from `start` to `end`. */
  consume(tables: Block, start: number, end: number): Stage;
  /** The share of the run's stage that the sweep fills. */
  share: number;
  /** Asks for upper bounds instead of similarities, for as long as this finds a strip of them to be of use. */
  screen?(start: number, end: number): Promise<boolean>;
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

/** The products to take, each of a sum of the row's parts with one of the column's. */
function factorsOf({ parts, factors, multiplies }: PairVectors): { lefts: number[]; right: number }[] {
  if (multiplies) return factors.map(([left, right]) => ({ lefts: [left], right }));
  return parts.map((_, right) => ({ lefts: factors.filter(([, b]) => b === right).map(([a]) => a), right }));
}

/** The sides of the points, and their parts packed as the columns of the tables. */
async function loadColumns(engine: LinkageEngine, points: PairVectors, job: Sweep, height: number) {
  const { count, depth } = points;
  const sides = [];
  for (const { terms, shares, lengths } of points.sides) {
    const numbered = numberTerms(terms, lengths.length, job.first, height);
    sides.push({
      ...numbered,
      shares,
      terms: await engine.put(terms),
      all: await engine.put(numbered.all.subarray(0, numbered.termsBefore[job.columns(count)])),
      columns: numbered.all.length === count ? 0 : await engine.put(numbered.columns),
      rows: await engine.put(numbered.rows),
      stripTerms: await engine.put(numbered.stripTerms),
    });
  }
  const scratch = engine.alloc(Float32Array, engine.threads * PANEL * depth);
  const parts = [];
  for (const [part, vectors] of points.vectors.entries()) {
    const side = sides[points.parts[part].side];
    const terms = side.all.length;
    const panels = engine.alloc(Int32Array, panelColumns(terms) * (job.screen ? Math.ceil(depth / 2) : depth));
    await engine.parallel("packRows", rowTasks(terms), panels, scratch, vectors, side.all, terms, depth, !!job.screen);
    parts.push({ ...side, vectors, panels });
  }
  return parts;
}

/** Returns the end of the last strip that it compared. */
export function sweep(engine: LinkageEngine, points: PairVectors, job: Sweep): Promise<number> {
  return engine.scope(async () => {
    const { count, depth } = points;
    // Taller strips meet a term less often, and lower ones keep their tables in the cache.
    const height = Math.min(count - job.first, points.sides.length > 1 ? STRIP_HEIGHT.twoSides : STRIP_HEIGHT.oneSide);
    const parts = await loadColumns(engine, points, job, height);
    const ownRows = await engine.put(range(count).map((pair) => (pair - job.first) % height));
    const factors = factorsOf(points).map(({ lefts, right }) => {
      const [left, added] = lefts.map((part) => parts[part]);
      const stride = oddLines(parts[right].all.length + 3);
      const record = {
        table: engine.alloc(Float32Array, height * stride),
        stride,
        lengths: engine.alloc(Float32Array, height),
        rows: added ? ownRows : left.rows,
        columns: parts[right].columns,
        rowShares: left.shares,
        columnShares: parts[right].shares,
      };
      return { left, added, right: parts[right], record, strip: engine.alloc(Float32Array, height * depth) };
    });
    const tables = await engine.putRecords(Tables, {
      factors: await engine.putRecords(Factor, ...factors.map(({ record }) => record)),
      count: factors.length,
      multiplies: points.multiplies,
      screened: !!job.screen,
      depth,
      scratch: engine.alloc(Float32Array, engine.threads * oddLines(count)),
      stride: oddLines(count),
    });

    const strips = Array.from({ length: Math.ceil((count - job.first) / height) }, (_, index) => {
      const start = job.first + index * height;
      const end = Math.min(count, start + height);
      const stages: Stage[] = [];
      let cost = 0;
      for (const [factor, { left, added, right, record, strip }] of factors.entries()) {
        const rows = added ? end - start : left.stripSizes[index];
        const columns = right.termsBefore[job.columns(end)];
        const tasks = rowTasks(rows);
        const terms = (added ? left.terms : left.stripTerms).subarray(start);
        stages.push(engine.stage("gatherRows", tasks, strip, depth, left.vectors, terms, 0, rows, depth));
        if (added) {
          stages.push(
            engine.stage("addRows", tasks, strip, 1, added.vectors, added.terms.subarray(start), rows, depth),
          );
        }
        if (job.screen) stages.push(engine.stage("quantiseRows", tasks, strip, record.lengths, rows, depth));
        const fills = Math.ceil(columns / WIDTH);
        stages.push(engine.stage("fillTable", fills, tables, factor, strip, right.panels, rows, columns));
        cost += rows * columns * depth + (end - start) * job.columns(end) * GATHER_COST;
      }
      return { start, end, cost, stages: [...stages, job.consume(tables, start, end)] };
    });

    const total = strips.reduce((sum, { cost }) => sum + cost, 0);
    let done = 0;
    for (const { start, end, cost, stages } of strips) {
      done += cost;
      engine.run.towards((job.share * done) / total);
      await engine.pipeline(stages);
      if (job.screen && !(await job.screen(start, end))) return end;
    }
    return count;
  });
}

/** A stride for rows of `length` floats. An odd number of cache lines spreads a column over all cache sets. */
export function oddLines(length: number): number {
  return (Math.ceil(length / 16) | 1) * 16;
}
