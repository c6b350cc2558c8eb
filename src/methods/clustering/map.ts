// Pairs as places in the plane, for drawing.
import { type ClusterEngine, gatherRows, principalComponents, sampleRows } from "./components.js";
import { dense, findNearest, type Points, projected } from "./points.js";
import { MAP, SAMPLE } from "./tuning.js";

/** [count × 2]. */
export async function mapPoints(engine: ClusterEngine, all: Points, seed: number): Promise<Float32Array> {
  const { run } = engine;
  const sample = await dense(engine, await gatherRows(engine, all, sampleRows(all.count, SAMPLE, seed)), all.width);
  const points = await projected(
    engine,
    all,
    await principalComponents(engine, sample, { rank: MAP.components, seed }),
  );
  const { count, width, tasks } = points;
  const rows = sampleRows(count, MAP.anchors, seed);
  const anchors = await gatherRows(engine, points, rows);
  const k = Math.min(MAP.neighbours, Math.ceil(Math.sqrt(rows.length)));
  run.towards(count / (count + MAP.anchors));
  const nearest = await findNearest(engine, points, anchors, k);

  const places = engine.alloc(Float32Array, 2 * rows.length);
  await engine.call("startMap", places, anchors, rows.length, width);
  const lists = await engine.put(rows);
  const relax = engine.stage("relaxMap", 1, places, rows.length, nearest, lists, k, MAP.rounds, seed);
  run.towards(1);
  await engine.pipeline([relax], MAP.rounds);
  if (rows.length === count) return engine.read(places);
  const map = engine.alloc(Float32Array, 2 * count);
  await engine.parallel("extendMap", tasks, map, count, places, nearest, k);
  return engine.read(map);
}
