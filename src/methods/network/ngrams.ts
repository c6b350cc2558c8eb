// Which n-grams of the training sentences get a row of weights.
import type { Triples } from "../../dataset/triples.js";
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import { MOST_NGRAMS } from "../../generated/assembly/mentions.js";
import type { NetworkKernels } from "../../generated/network.js";
import { indicesWhere, pick, spaced } from "../../util/arrays.js";
import { NGRAMS } from "./settings.js";

/** The hashes of the commonest, in rising order. None is from one sentence alone, which a model would give away. */
export function chooseNgrams(engine: Engine<NetworkKernels>, mentions: Block, train: Triples): Promise<Int32Array> {
  const { mentions: indices, sentences } = train as Required<Triples>;
  const all = indicesWhere(indices.length, (row) => indices[row] >= 0);
  const rows = spaced(all, NGRAMS.sample).sort((a, b) => sentences[a] - sentences[b]);
  return engine.scope(async () => {
    const out = engine.alloc(Int32Array, rows.length * MOST_NGRAMS);
    await engine.call("listNgrams", out, mentions, await engine.put(pick(indices, rows)), rows.length);
    const hashes = await engine.read(out);
    const seen = new Map<number, { hash: number; sentences: number; latest: number }>();
    for (let at = 0; at < hashes.length; at++) {
      const hash = hashes[at];
      if (hash < 0) continue;
      const sentence = sentences[rows[Math.floor(at / MOST_NGRAMS)]];
      const own = seen.get(hash);
      if (!own) seen.set(hash, { hash, sentences: 1, latest: sentence });
      else if (own.latest !== sentence) Object.assign(own, { sentences: own.sentences + 1, latest: sentence });
    }
    const repeated = [...seen.values()].filter(({ sentences }) => sentences >= NGRAMS.fewestSentences);
    const commonest = repeated.sort((a, b) => b.sentences - a.sentences).slice(0, NGRAMS.most);
    return Int32Array.from(commonest, ({ hash }) => hash).sort();
  });
}
