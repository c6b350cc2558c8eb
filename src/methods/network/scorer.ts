import { Graph } from "../../dataset/graph.js";
import type { Block } from "../../engine/block.js";
import { Engine } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { CHUNK } from "../../generated/assembly/network/layers.js";
import { Batch, Scorer as ScorerRecord } from "../../generated/assembly/network/score.js";
import { networkScorerKernels } from "../../generated/networkScorer.js";
import type { Fitted, Scorer, ScorerOptions } from "../learner.js";
import { layersOf, padded, putNetwork } from "./layers.js";
import { architectureOf, type NetworkShape, STATED_SHARE } from "./settings.js";
import { savedTriples } from "./stored.js";

export async function openNetwork(fitted: Fitted, { slots, light }: ScorerOptions, run: Run): Promise<Scorer> {
  const architecture = architectureOf(fitted.settings as NetworkShape);
  const { dimensions, relations } = architecture;
  const arrays = fitted.arrays as Record<string, Float32Array>;
  const layers = layersOf(architecture);
  const [{ units, width }] = layers;
  const depth = padded(dimensions);
  const triples = savedTriples(fitted);
  const graph = triples && (await Graph.of(triples, relations, run));
  const engine = await Engine.open(networkScorerKernels, run, { light });
  const floats = (length: number) => engine.alloc(Float32Array, length);
  const vectors = floats(slots * dimensions);
  const nodes = engine.alloc(Int32Array, slots);
  const found = engine.alloc(Uint8Array, slots);

  let scorer: Block;
  try {
    const own = [];
    for (const i of layers.keys()) own.push({ weights: await engine.put(arrays[`layer${i}`]) });
    const dense = [arrays.head, arrays.tail, arrays.product].filter(Boolean);
    const packed = dense.map(() => floats(width + (width * depth) / 2));
    const [headWeights, tailWeights, productWeights] = packed;
    const scratch = CHUNK * (1 + depth + width);
    const rows = engine.threads * CHUNK;
    scorer = await engine.putRecords(ScorerRecord, {
      ...{ depth, headWeights, tailWeights, productWeights, vectors, nodes, found },
      network: await putNetwork(engine, architecture, { own, graph: await graph?.put(engine), rows }),
      centre: arrays.centre && (await engine.put(arrays.centre)),
      asHead: floats(slots * width),
      asTail: floats(slots * width),
      inverseTemperatures: await engine.put(arrays.sharpness),
      statedShare: STATED_SHARE,
      scratch: floats(engine.threads * scratch),
      scratchBytes: 4 * scratch,
    });
    for (const [i, weights] of dense.entries()) {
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
      const ownNodes = trainingRows.map((row) => graph?.node(row) ?? -1);
      await engine.write(nodes.subarray(first), ownNodes);
      await engine.parallel("prepareSlots", Math.ceil(count / CHUNK), scorer, first, count);
    },
    score(heads, tails, run) {
      engine.run = run;
      return engine.scope(async () => {
        const count = heads.length;
        const out = { probabilities: floats(count * relations), plausibility: floats(count), asTyped: floats(count) };
        const pairs = { count, heads: await engine.put(heads), tails: await engine.put(tails) };
        const batch = await engine.putRecords(Batch, { ...pairs, ...out });
        await engine.parallel("scorePairs", Math.ceil(count / CHUNK), scorer, batch);
        const probabilities = await engine.read(out.probabilities);
        if (!architecture.withLinks) return { probabilities };
        return {
          probabilities,
          plausibility: await engine.read(out.plausibility),
          asTyped: await engine.read(out.asTyped),
        };
      });
    },
    close: () => engine.close(),
  };
}
