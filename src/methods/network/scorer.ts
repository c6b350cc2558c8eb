import { Graph } from "../../dataset/graph.js";
import type { Block } from "../../engine/block.js";
import { Engine } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { networkScorerKernels } from "../../generated/networkScorer.js";
import type { Fitted, Scorer, ScorerOptions } from "../learner.js";
import { CHUNK, layersOf, padded, putNetwork, putRecord, type Shape } from "./layers.js";
import { savedTriples } from "./stored.js";

/** How far a model believes an edge of its own graph. The rest is its opinion of the pair without that edge. */
const TRUST = 0.9;

export async function openNetwork(fitted: Fitted, { slots, light }: ScorerOptions, run: Run): Promise<Scorer> {
  const shape = fitted.settings as Shape;
  const { dimensions, relations } = shape;
  const arrays = fitted.arrays as Record<string, Float32Array>;
  const [{ units, width }] = layersOf(shape);
  const depth = padded(dimensions);
  const triples = savedTriples(fitted);
  const graph = triples && (await Graph.of(triples, relations, run));
  const engine = await Engine.open(networkScorerKernels, run, { light });
  const floats = (length: number) => engine.alloc(Float32Array, length);
  const [vectors, asHead, asTail] = [dimensions, width, width].map((length) => floats(slots * length));
  const nodes = engine.alloc(Int32Array, slots);
  const found = engine.alloc(Uint8Array, slots);

  const dense = [arrays.head, arrays.tail, arrays.product];
  const packed = dense.map((weights) => weights && floats(width + (width * depth) / 2));
  let scorer: Block;
  try {
    const weights = [];
    for (const i of layersOf(shape).keys()) weights.push(await engine.put(arrays[`layer${i}`]));
    const scratch = CHUNK * (1 + depth + width);
    scorer = await putRecord(engine, [
      await putNetwork(engine, shape, weights, engine.threads * CHUNK),
      await graph?.put(engine),
      arrays.centre && (await engine.put(arrays.centre)),
      depth,
      ...packed,
      vectors,
      asHead,
      asTail,
      nodes,
      found,
      await engine.put(arrays.sharpness),
      floats(engine.threads * scratch),
      4 * scratch,
    ]);
    for (const [i, weights] of dense.entries()) {
      if (weights)
        await engine.parallel("packWeights", Math.ceil(units / CHUNK), scorer, packed[i], await engine.put(weights));
    }
  } catch (error) {
    engine.close();
    throw error;
  }

  return {
    async setTerms(first, table, trainingRows, run) {
      engine.run = run;
      const count = table.found.length;
      await engine.write(vectors.subarray(first * dimensions), table.input);
      await engine.write(found.subarray(first), table.found);
      await engine.write(
        nodes.subarray(first),
        trainingRows.map((row) => graph?.node(row) ?? -1),
      );
      await engine.parallel("prepareSlots", Math.ceil(count / CHUNK), scorer, first, count);
    },
    score(heads, tails, run) {
      engine.run = run;
      return engine.scope(async () => {
        const count = heads.length;
        const outputs = [floats(count * relations), floats(count), floats(count)] as const;
        const pairs = [await engine.put(heads), await engine.put(tails)] as const;
        await engine.parallel("scorePairs", Math.ceil(count / CHUNK), scorer, ...outputs, ...pairs, count, TRUST);
        const probabilities = await engine.read(outputs[0]);
        if (shape.paper) return { probabilities };
        return { probabilities, plausibility: await engine.read(outputs[1]), asTyped: await engine.read(outputs[2]) };
      });
    },
    close: () => engine.close(),
  };
}
