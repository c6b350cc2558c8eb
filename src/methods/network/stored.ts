// A network as a model file holds it. `sharpness` has its three inverse temperatures.
import type { Triples } from "../../dataset/triples.js";
import { type ArrayRule, checkArrays, demand, isWithin, type ModelSizes } from "../check.js";
import { hasProduct } from "../features.js";
import type { Fitted } from "../learner.js";
import { layersOf, padded } from "./layers.js";
import { ACTIVATIONS, type Architecture, architectureOf, MOST_LAYERS, type NetworkShape } from "./settings.js";

/** The arrays in which a model keeps its graph. */
export function graphArrays({ heads, tails, relations }: Triples): Fitted["arrays"] {
  return { graphHeads: heads, graphTails: tails, graphRelations: relations };
}

export function savedTriples({ arrays }: Fitted): Triples | undefined {
  const { graphHeads: heads, graphTails: tails, graphRelations: relations } = arrays;
  return heads ? ({ heads, tails, relations } as Triples) : undefined;
}

const architecture = ({ settings }: Fitted): Architecture => architectureOf(settings as NetworkShape);

export function hasPlausibility(fitted: Fitted): boolean {
  return architecture(fitted).withLinks;
}

export function slotWidth(fitted: Fitted): number {
  return 2 * padded(architecture(fitted).hidden[0] + 1) + (fitted.forMentions ? slotWidth(fitted.forMentions) : 0);
}

export function checkNetwork(fitted: Fitted, sizes: ModelSizes, forMentions = false): void {
  const {
    dimensions,
    relations,
    hidden,
    activation,
    blocks,
    standardise,
    withGraph,
    wordBlocks,
    ngrams = 0,
  } = architecture(fitted);
  demand(wordBlocks > 0 === forMentions && isWithin(ngrams, 0, Infinity), "its shape");
  demand(dimensions === sizes.dimensions && relations === sizes.relations, "its shape");
  demand(isWithin(hidden.length, 1, MOST_LAYERS) && hidden.every((units) => isWithin(units, 1, Infinity)), "its shape");
  demand(Array.isArray(hidden) && ACTIVATIONS.includes(activation), "its shape");
  const layers = layersOf(architecture(fitted));
  const dense = hidden[0] * dimensions;
  const column = (below: number): ArrayRule => withGraph && { length: fitted.arrays.graphHeads.length, below };
  checkArrays(fitted.arrays, {
    ...Object.fromEntries(layers.map(({ inputs, width }, i) => [`layer${i}`, inputs * width])),
    head: dense,
    tail: dense,
    product: hasProduct(blocks) && dense,
    centre: standardise && dimensions,
    words: forMentions && wordBlocks * dense,
    wordCentre: forMentions && dimensions,
    ngrams: forMentions && { length: ngrams, below: Infinity },
    ngramWeights: forMentions && ngrams * layers[hidden.length].width,
    sharpness: 3,
    graphHeads: column(sizes.terms),
    graphTails: column(sizes.terms),
    graphRelations: column(relations),
  });
  demand(Math.min(...fitted.arrays.sharpness) > 0, "its array sharpness");
  demand(!forMentions || !fitted.forMentions, "its shape");
  if (fitted.forMentions) checkNetwork(fitted.forMentions, sizes, true);
}
