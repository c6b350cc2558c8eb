// What a learner can be told of a pair. Saved models keep their weights by head, tail and product, not by feature.

import { RelvecError } from "../util/errors.js";

/** A block of inputs, as its factors on the head's vector, the tail's, and their element-wise product. */
export type Mix = readonly [head: number, tail: number, product: number];

interface FeatureDefinition {
  blocks: Mix[];
  /** It is read from the training triples around the two terms. */
  graph?: true;
}

const DEFINITIONS = {
  concat: {
    blocks: [
      [1, 0, 0],
      [0, 1, 0],
    ],
  },
  mean: { blocks: [[0.5, 0.5, 0]] },
  diff: { blocks: [[-1, 1, 0]] },
  product: { blocks: [[0, 0, 1]] },
  graph: { blocks: [], graph: true },
  sentence: { blocks: [] },
} satisfies Record<string, FeatureDefinition>;

export type Feature = keyof typeof DEFINITIONS;
export const FEATURES = Object.keys(DEFINITIONS) as Feature[];

/** The features that were asked for, each once and in the table's order. */
export function orderFeatures(asked: readonly Feature[] | undefined): Feature[] | undefined {
  if (asked?.length === 0) throw new RelvecError(`\`features\` must have at least one of ${FEATURES.join(", ")}.`);
  return asked && FEATURES.filter((feature) => asked.includes(feature));
}

/** The features' blocks, with one scale for the vectors and another for their product. */
export function blocksOf(features: readonly Feature[], vectorScale = 1, productScale = 1): Mix[] {
  const blocks = features.flatMap((feature): Mix[] => DEFINITIONS[feature].blocks);
  return blocks.map(([head, tail, product]) => [head * vectorScale, tail * vectorScale, product * productScale]);
}

export function hasProduct(blocks: readonly Mix[]): boolean {
  return blocks.some(([, , product]) => product);
}

export function usesGraph(features: readonly Feature[]): boolean {
  return features.some((feature) => "graph" in DEFINITIONS[feature]);
}

/** Whether sentences count where rows have them, given the features that were asked for. */
export function usesSentences(features: readonly Feature[] | undefined, paper: boolean): boolean {
  return features ? features.includes("sentence") : !paper;
}
