import { Graph } from "../../dataset/graph.js";
import type { Block } from "../../engine/block.js";
import { Engine } from "../../engine/engine.js";
import type { Run } from "../../engine/run.js";
import { CHUNK } from "../../generated/assembly/network/layers.js";
import { Batch, Scorer as ScorerRecord } from "../../generated/assembly/network/score.js";
import { networkScorerKernels } from "../../generated/networkScorer.js";
import { indicesWhere, pick } from "../../util/arrays.js";
import type { Fitted, Scorer, ScorerOptions } from "../learner.js";
import { mentionWriter, type PutMentions, WORDS_PER_SLOT } from "../mentions.js";
import { layersOf, padded, putNetwork } from "./layers.js";
import { architectureOf, type NetworkShape, STATED_SHARE } from "./settings.js";
import { savedTriples } from "./stored.js";

export async function openNetwork(fitted: Fitted, options: ScorerOptions, run: Run): Promise<Scorer> {
  const bare = await openOne(fitted, options, run);
  if (!fitted.forMentions) return bare;
  const reader = await openOne(fitted.forMentions, options, run).catch((error) => {
    bare.close();
    throw error;
  });
  return {
    async setTerms(...terms) {
      await bare.setTerms(...terms);
      await reader.setTerms(...terms);
    },
    // Plausibility is of the terms alone, since only the first network has seen unrelated ones.
    async score(heads, tails, run, batch) {
      const rows = indicesWhere(heads.length, (i) => batch && batch.keys[i] >= 0);
      if (!batch || !rows.length) return bare.score(heads, tails, run);
      const both = [
        bare.score(heads, tails, run),
        reader.score(pick(heads, rows), pick(tails, rows), run, { ...batch, keys: pick(batch.keys, rows) }),
      ];
      // If one fails, the other must not be at work when the next call comes.
      await Promise.allSettled(both);
      const [scored, own] = await Promise.all(both);
      const n = own.probabilities.length / rows.length;
      rows.forEach((row, i) => {
        scored.probabilities.set(own.probabilities.subarray(i * n, (i + 1) * n), row * n);
        if (scored.asTyped && own.asTyped) scored.asTyped[row] = own.asTyped[i];
      });
      return scored;
    },
    close() {
      bare.close();
      reader.close();
    },
  };
}

async function openOne(fitted: Fitted, { slots, light }: ScorerOptions, run: Run): Promise<Scorer> {
  const architecture = architectureOf(fitted.settings as NetworkShape);
  const { dimensions, relations, wordBlocks } = architecture;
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
  let putMentions: PutMentions | undefined;
  try {
    if (wordBlocks) putMentions = mentionWriter(engine, await engine.put(arrays.wordCentre), WORDS_PER_SLOT * slots);
    const own = [];
    for (const i of layers.keys()) own.push({ weights: await engine.put(arrays[`layer${i}`]) });
    const size = units * dimensions;
    const ofWords = Array.from({ length: wordBlocks }, (_, i) => arrays.words.subarray(i * size, (i + 1) * size));
    const dense = [...ofWords, arrays.head, arrays.tail, arrays.product].filter(Boolean);
    const packedSize = width + (width * depth) / 2;
    const allPacked = floats(dense.length * packedSize);
    const packed = dense.map((_, i) => allPacked.subarray(i * packedSize));
    const [headWeights, tailWeights, productWeights] = packed.slice(wordBlocks);
    const scratch = CHUNK * (1 + depth + width);
    const rows = engine.threads * CHUNK;
    scorer = await engine.putRecords(ScorerRecord, {
      ...{ depth, headWeights, tailWeights, productWeights, vectors, nodes, found },
      network: await putNetwork(engine, architecture, {
        own,
        graph: await graph?.put(engine),
        rows,
        ngrams: arrays.ngrams && {
          hashes: fitted.arrays.ngrams as Int32Array,
          weights: await engine.put(arrays.ngramWeights),
        },
      }),
      wordWeights: allPacked,
      packedSize,
      centre: arrays.centre && (await engine.put(arrays.centre)),
      asHead: floats(slots * width),
      asTail: floats(slots * width),
      inverseTemperatures: await engine.put(arrays.sharpness),
      statedShare: wordBlocks ? 0 : STATED_SHARE,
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
    score(heads, tails, run, own) {
      engine.run = run;
      return engine.scope(async () => {
        const count = heads.length;
        const out = { probabilities: floats(count * relations), plausibility: floats(count), asTyped: floats(count) };
        const pairs = { count, heads: await engine.put(heads), tails: await engine.put(tails) };
        const mentions = own && (await putMentions?.(own.mentions));
        const keys = own && (await engine.put(own.keys));
        const batch = await engine.putRecords(Batch, { ...pairs, ...out, mentions, keys });
        const stage = engine.stage("scorePairs", Math.ceil(count / CHUNK), scorer, batch);
        await engine.pipeline([stage], 1, { inBackground: true });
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
