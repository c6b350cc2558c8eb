// Pairs as places in the plane, for drawing.
import { type ClusterEngine, gatherRows, principalComponents, SAMPLE, sampleRows } from "./components.js";
import { dense, findNearest, type Points, projected } from "./points.js";

const RANK = 24;
/** Pairs that are laid out by forces. Any others go beside their nearest among these. */
const LAID_OUT = 6000;
const NEIGHBOURS = 10;
const ROUNDS = 120;

/** [count × 2]. */
export async function mapPoints(engine: ClusterEngine, all: Points, seed: number): Promise<Float32Array> {
  const { run } = engine;
  const sample = await dense(engine, await gatherRows(engine, all, sampleRows(all.count, SAMPLE, seed)), all.width);
  const points = await projected(engine, all, await principalComponents(engine, sample, { rank: RANK, seed }));
  const { count, width, tasks } = points;
  const rows = sampleRows(count, LAID_OUT, seed);
  const anchors = await gatherRows(engine, points, rows);
  const k = Math.min(NEIGHBOURS, Math.ceil(Math.sqrt(rows.length)));
  run.towards(count / (count + LAID_OUT));
  const nearest = await findNearest(engine, points, anchors, k);

  const places = engine.alloc(Float32Array, 2 * rows.length);
  await engine.call("startMap", places, anchors, rows.length, width);
  const relax = engine.stage("relaxMap", 1, places, rows.length, nearest, await engine.put(rows), k, ROUNDS, seed);
  run.towards(1);
  await engine.pipeline([relax], ROUNDS);
  if (rows.length === count) return engine.read(places);
  const map = engine.alloc(Float32Array, 2 * count);
  await engine.parallel("extendMap", tasks, map, count, places, nearest, k);
  return engine.read(map);
}
