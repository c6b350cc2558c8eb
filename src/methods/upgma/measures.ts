// The similarities of two pairs in Gábor et al. 2017, each as a sum or product of cosines between their terms.

export const MEASURES = ["first", "add", "concat", "mult", "diff", "in-out-add", "in-out-mult"] as const;
export type Measure = (typeof MEASURES)[number];

/** One of a pair's vectors. */
export interface PairPart {
  /** 0 for the head, 1 for the tail. */
  side: number;
  context: boolean;
}

export interface MeasureDefinition {
  parts: PairPart[];
  /** The cosines: a part of the one pair, and a part of the other. */
  factors: [number, number][];
  /** Whether the cosines are multiplied. If they are added, the measure is bilinear. */
  multiplies: boolean;
  /** The similarity at height 0. */
  ceiling: number;
}

function define(parts: number, factors: number, multiplies: boolean, ceiling: number): MeasureDefinition {
  const [head, tail, headContext, tailContext] = [0, 1, 2, 3];
  const cosines: [number, number][] = [
    [head, head],
    [tail, tail],
    [head, tailContext],
    [tailContext, head],
    [tail, headContext],
    [headContext, tail],
  ];
  return {
    parts: Array.from({ length: parts }, (_, part) => ({ side: part % 2, context: part >= headContext })),
    factors: cosines.slice(0, factors),
    multiplies,
    ceiling,
  };
}

export const DEFINITIONS: Record<Measure, MeasureDefinition> = {
  first: define(1, 1, false, 1),
  add: define(2, 2, false, 2),
  // Each part is weighted by its share of the pair's length.
  concat: define(2, 2, false, 1),
  mult: define(2, 2, true, 1),
  // Its one part is head − tail.
  diff: define(1, 1, false, 1),
  "in-out-add": define(4, 6, false, 6),
  "in-out-mult": define(4, 6, true, 1),
};

/** Whether the measure needs output (context) vectors. */
export function needsContext(measure: Measure): boolean {
  return DEFINITIONS[measure].parts.some((part) => part.context);
}
