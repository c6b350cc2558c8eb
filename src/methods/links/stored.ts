// A fitted suggester as a model file holds it. relvec/predict has this file, and loads the rest when it is needed.
import type { Triples } from "../../dataset/triples.js";
import { Feature } from "../../generated/assembly/links/candidates.js";
import { MAX_STEPS, RULE_BYTES, WordRelation } from "../../generated/assembly/links/index.js";
import type { Axiom } from "../../pairs/origin.js";
import { checkArrays, demand, type ModelSizes } from "../check.js";
import type { Fitted } from "../learner.js";
import { SETTINGS } from "./settings.js";

export interface StoredLinks extends Fitted {
  kind: "links";
  settings: {
    features: number;
    /** Whether the ranker learnt from validation edges. */
    validation: boolean;
    /** The missing edges for each stated one that the probabilities assume. */
    missing: number;
    /** For each term. */
    names: string[];
    descriptions: string[];
    /** An ontology's disjoint classes, domains and ranges, if it states any classes to be disjoint. */
    axioms?: Axiom[];
  };
  arrays: Record<"heads" | "relations" | "tails" | "ruleCounts" | "biasRows" | "rules" | "vectors", Int32Array> &
    /** The validation edges, which are not in the graph and are never suggested. */
    Record<"knownHeads" | "knownRelations" | "knownTails", Int32Array> &
    Record<"ranker" | "calibrator" | "mean", Float32Array>;
}

/** One step of a rule is a role. Its records are on terms with no edge to the head, and on those with one. */
export interface StoredRule {
  steps: number[];
  hits: number;
  reached: number;
}

export const RULE_WORDS: number = RULE_BYTES / 4;

/** The 32-bit words in a vector of i16, padded for SIMD. */
export function vectorWords(dimensions: number): number {
  return 4 * Math.ceil(dimensions / 8);
}

/** The rule at `index`, as `Rule` in assembly/links/index.ts lays it out, with its two records added up. */
export function ruleAt(rules: Int32Array, index: number): StoredRule {
  const { buffer, byteOffset } = rules.subarray(index * RULE_WORDS);
  const steps = Array.from(new Uint16Array(buffer, byteOffset, MAX_STEPS), (step) => step - 1).reverse();
  const [hits, reached, , , linkedHits, linkedReached] = new Float32Array(buffer, byteOffset + 8, 6);
  return {
    steps: steps.slice(0, steps.findLastIndex((role) => role >= 0) + 1),
    hits: hits + linkedHits,
    reached: reached + linkedReached,
  };
}

export function linkTriples({ arrays }: Fitted): Triples {
  const { heads, relations, tails } = arrays as StoredLinks["arrays"];
  return { heads, relations, tails };
}

export function knownTriples({ arrays }: StoredLinks): Triples {
  return { heads: arrays.knownHeads, relations: arrays.knownRelations, tails: arrays.knownTails };
}

export function checkLinks(fitted: Fitted, sizes: ModelSizes): void {
  const { settings, arrays } = fitted as StoredLinks;
  const { features, validation, names, descriptions, axioms = [] } = settings;
  const areTexts = (texts: string[]) => texts.length === sizes.terms && texts.every((text) => typeof text === "string");
  demand(areTexts(names) && areTexts(descriptions) && typeof validation === "boolean", "a setting");
  demand(Array.isArray(axioms) && axioms.every(Array.isArray), "an axiom");
  demand([Feature.NameInName, Feature.Cosine, Feature.Count].includes(features as never), "its number of features");
  const dimensions = features === Feature.Count ? sizes.dimensions : 0;
  const ruleCount = arrays.ruleCounts.reduce((sum, count) => sum + count, 0);
  const indices = ({ length }: Int32Array, below: number) => ({ length, below });
  const words = (length: number) => ({ length, least: -Infinity, below: Infinity });
  checkArrays(arrays, {
    heads: indices(arrays.heads, sizes.terms),
    relations: indices(arrays.heads, sizes.relations),
    tails: indices(arrays.heads, sizes.terms),
    knownHeads: indices(arrays.knownHeads, sizes.terms),
    knownRelations: indices(arrays.knownHeads, sizes.relations),
    knownTails: indices(arrays.knownHeads, sizes.terms),
    ruleCounts: { length: 2 * sizes.relations, below: Infinity },
    biasRows: { length: 2 * sizes.relations, below: Math.min(2 * sizes.relations, SETTINGS.biases) },
    rules: words(RULE_WORDS * ruleCount),
    vectors: words(sizes.terms * vectorWords(dimensions)),
    mean: dimensions,
    ranker: arrays.ranker.length,
    calibrator: arrays.calibrator.length,
  });
  const roles = 2 * (sizes.relations + WordRelation.Count);
  for (let rule = 0; rule < ruleCount; rule++) {
    const { steps } = ruleAt(arrays.rules, rule);
    demand(steps.length && steps.every((role) => role >= 0 && role < roles), "a rule");
  }
}
