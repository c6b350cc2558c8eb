// Tests a triple against three faults, one for each link: another relation, reversal and unrelated terms.
import { Floats, Ints } from "../pointer";
import { softmax } from "../softmax";
import { Link, LINKS } from "./layers";
import { sampleAt } from "./sampler";
import { Trainer } from "./trainer";
import { HeldOut } from "./validation";


@unmanaged
export class Audit {
  /** [triples]: each one's number of relations that are stated for its pair. */
  stated: Ints;
  /** [relations]: each one's number of edges, and their sum. */
  sizes: Ints;
  edges: i32;
  /** [triples × LINKS]: the logarithm of how much likelier each triple is with each fault than with none. */
  ratios: Floats;
  /** [triples × 2]: the likeliest relation of each pair as stated, and reversed. */
  likeliest: Ints;
  /** The share of the networks that judge each of the rows from `edges` on. */
  share: f32;
  /** Whether training showed unrelated terms. With sentences it does not. */
  knowsUnrelated: bool;
}

/** The first index of the largest of values[n]. */
export function argmax(values: Floats, n: i32): i32 {
  let best = 0;
  for (let i = 1; i < n; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** Adds to `ratios`, and fills in `likeliest`, for some rows. Each has two samples: as stated, and reversed. */
export function findRatios(
  audit: Audit,
  trainer: Trainer,
  rows: Ints,
  held: HeldOut,
  scale: f32,
  linkScale: f32,
): void {
  const relations = trainer.network.relations;
  const width = trainer.network.output.width;
  const stated = changetype<Floats>(trainer.scratch);
  const turned = stated.from(width);
  const links = stated.from(relations);
  const turnedLinks = turned.from(relations);
  for (let i = 0; i < held.count / 2; i++) {
    for (let way = 0; way < 2; way++) {
      const logits = held.logits.from((2 * i + way) * width);
      softmax(stated.at(way * width), logits.at(0), relations, scale);
      softmax(links.at(way * width), logits.at(relations), LINKS, linkScale);
      audit.likeliest[2 * rows[i] + way] = argmax(stated.from(way * width), relations);
    }
    const relation = sampleAt(held.samples, 2 * i).relation;
    const size = <f32>audit.sizes[relation];
    // The chance that a wrong label is this one: picked evenly, or as often as it is used.
    const mistaken: f32 = (1 / <f32>relations + size / <f32>audit.edges) / 2;
    const fits = min<f32>(1, stated[relation] * <f32>audit.stated[rows[i]]);
    // The network cannot know a relation of very few triples, which therefore gets the benefit of the doubt.
    const right = fits + mistaken / (size * size);
    // Each way round gives the odds of a reversal. In their geometric mean, training's share of reversals cancels.
    const forReversal = links[Link.Reversed] * turnedLinks[Link.AsTyped];
    const reversal = sqrt<f32>(forReversal / (links[Link.AsTyped] * turnedLinks[Link.Reversed]));
    const unrelated = audit.knowsUnrelated ? links[Link.Unrelated] / links[Link.AsTyped] : 1;

    const ratios = audit.ratios.from(LINKS * rows[i]);
    const share: f32 = rows[i] < audit.edges ? 1 : audit.share;
    ratios[Link.AsTyped] += share * logarithm(((1 - fits) * mistaken) / right);
    ratios[Link.Reversed] += share * logarithm((reversal * turned[relation]) / right);
    ratios[Link.Unrelated] += share * logarithm(unrelated * Mathf.pow((fits + mistaken) / (2 * right), 0.65));
  }
}

/** Finite for any ratio. */
function logarithm(ratio: f32): f32 {
  return Mathf.log(min<f32>(max<f32>(ratio, 1e-6), 1e9));
}
