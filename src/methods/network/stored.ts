import type { Triples } from "../../dataset/triples.js";
import type { Fitted } from "../learner.js";

/** The arrays in which a model keeps its graph. */
export function graphArrays({ heads, tails, relations }: Triples): Fitted["arrays"] {
  return { graphHeads: heads, graphTails: tails, graphRelations: relations };
}

export function savedTriples({ arrays }: Fitted): Triples | undefined {
  const { graphHeads: heads, graphTails: tails, graphRelations: relations } = arrays;
  return heads ? ({ heads, tails, relations } as Triples) : undefined;
}

/** The same model with `triples` as its graph, if it has one. They must use its numbers for terms and relations. */
export function rememberGraph(fitted: Fitted, triples: Triples): Fitted {
  return savedTriples(fitted) ? { ...fitted, arrays: { ...fitted.arrays, ...graphArrays(triples) } } : fitted;
}
