// More sparse features, for an audit: how alike a pair's terms and their neighbours are, in meaning and in spelling.
import { Ints } from "../pointer";
import { dot } from "../vector";
import { Side } from "./features";
import { Sample } from "./sampler";
import { append, closeList, listEnd } from "./sparse";
import { Trainer } from "./trainer";

/** A term's spelling is so many words with a bit for each hashed trigram of its name, and then its namespace. */
export const TRIGRAM_WORDS: i32 = 16;
export const NAMESPACES: i32 = 32;
const NEIGHBOURS: i32 = 6;
const STRENGTH: f32 = 8;

/** Four measures for each of four comparisons: the head or its neighbours, with the tail or its neighbours. */
const MEASURES: i32 = 16;
export const LIKENESS_FEATURES: i32 = MEASURES + 2 * NAMESPACES;

function spellingOf(trainer: Trainer, term: i32): Ints {
  return trainer.spellings.from(term * (TRIGRAM_WORDS + 1));
}

function sharedTrigrams(a: Ints, b: Ints): f32 {
  let shared: u64 = 0;
  for (let i = 0; i < TRIGRAM_WORDS; i += 2) shared += popcnt(load<u64>(a.at(i)) & load<u64>(b.at(i)));
  return <f32>shared;
}

/** Writes the side's term, or else some of its neighbours but `other`, to out[NEIGHBOURS]. Returns how many. */
function listTerms(out: Ints, trainer: Trainer, side: Side, other: Side, neighbours: bool): i32 {
  out[0] = side.vector < 0 ? side.node : side.vector;
  if (!neighbours) return i32(out[0] >= 0);
  if (side.node < 0) return 0;
  const graph = trainer.network.graph;
  const end = graph.edgeStarts[side.node + 1];
  const step = 1 + (end - graph.edgeStarts[side.node]) / (2 * NEIGHBOURS);
  let count = 0;
  for (let edge = graph.edgeStarts[side.node]; edge < end && count < NEIGHBOURS; edge += step) {
    const term = graph.keys[edge] >> 1;
    const isRepeat = count > 0 && term == out[count - 1];
    if (graph.keys[edge] != side.without && term != other.node && !isRepeat) out[count++] = term;
  }
  return count;
}

/** Adds the features to a list. heads[2 · NEIGHBOURS] is scratch. */
export function addLikeness(list: usize, trainer: Trainer, sample: Sample, heads: Ints): void {
  const first = trainer.network.features - LIKENESS_FEATURES;
  const tails = heads.from(NEIGHBOURS);
  let end = listEnd(list);
  for (let part = 0; part < 4; part++) {
    const headCount = listTerms(heads, trainer, sample.head, sample.tail, (part & 1) > 0);
    const tailCount = listTerms(tails, trainer, sample.tail, sample.head, (part & 2) > 0);
    const pairs = headCount * tailCount;
    let best: f32 = 0;
    let sum: f32 = 0;
    let ofHead: f32 = 0;
    let ofTail: f32 = 0;
    for (let i = 0; i < pairs; i++) {
      const head = heads[i / tailCount];
      const tail = tails[i % tailCount];
      const cosine = dot(trainer.vector(head), trainer.vector(tail), trainer.network.dimensions);
      best = max(best, cosine);
      sum += cosine;
      const a = spellingOf(trainer, head);
      const b = spellingOf(trainer, tail);
      const shared = sharedTrigrams(a, b);
      ofHead = max(ofHead, shared / (sharedTrigrams(a, a) + 2));
      ofTail = max(ofTail, shared / (sharedTrigrams(b, b) + 2));
    }
    end = append(end, first + 4 * part, STRENGTH * best);
    end = append(end, first + 4 * part + 1, (STRENGTH * sum) / sqrt(<f32>max(pairs, 1)));
    end = append(end, first + 4 * part + 2, STRENGTH * ofHead);
    end = append(end, first + 4 * part + 3, STRENGTH * ofTail);
    if (part > 0 || pairs == 0) continue;
    end = append(end, first + MEASURES + spellingOf(trainer, heads[0])[TRIGRAM_WORDS], 2);
    end = append(end, first + MEASURES + NAMESPACES + spellingOf(trainer, tails[0])[TRIGRAM_WORDS], 2);
  }
  closeList(list, end);
}
