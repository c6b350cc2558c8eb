// The similarities of two pairs in Gábor et al. 2017, each as a sum or product of cosines between their terms.

export const MEASURES = ["first", "add", "concat", "mult", "diff", "in-out-add", "in-out-mult"] as const;
export type Measure = (typeof MEASURES)[number];

/** One of a pair's vectors. */
export interface Part {
  /** 0 for the head, 1 for the tail. */
  side: number;
  context: boolean;
}

export interface Definition {
  parts: Part[];
  /** The cosines: a part of the one pair, and a part of the other. */
  factors: [number, number][];
  /** Whether the cosines are multiplied. If they are added, the measure is bilinear. */
  multiplies: boolean;
  /** The similarity at height 0. */
  ceiling: number;
}

function define(parts: number, factors: number, multiplies: boolean, ceiling: number): Definition {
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

export function definitionOf(measure: Measure): Definition {
  switch (measure) {
    case "first":
    // Its one part is head − tail.
    case "diff":
      return define(1, 1, false, 1);
    case "add":
      return define(2, 2, false, 2);
    // Each part is weighted by its share of the pair's length.
    case "concat":
      return define(2, 2, false, 1);
    case "mult":
      return define(2, 2, true, 1);
    case "in-out-add":
      return define(4, 6, false, 6);
    case "in-out-mult":
      return define(4, 6, true, 1);
  }
}

/** Whether the measure needs output (context) vectors. */
export function needsContext(measure: Measure): boolean {
  return definitionOf(measure).parts.some((part) => part.context);
}
