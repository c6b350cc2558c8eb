// What each kind of model needs to check a file before any kernel trusts it.
import type { Fitted } from "./learner.js";

/** What the rest of a model's file says, with which its `Fitted` must agree. */
export interface ModelSizes {
  dimensions: number;
  relations: number;
  terms: number;
}

/** Its message names the part of a model that is wrong. */
export class WrongPart extends Error {}

export function demand(holds: unknown, part: string): void {
  if (!holds) throw new WrongPart(part);
}

export function isWithin(value: unknown, least: number, most: number): boolean {
  return Number.isInteger(value) && (value as number) >= least && (value as number) <= most;
}

/** So many finite floats, or so many integers from `least` up to `below`. An array that must be absent has `false`. */
export type ArrayRule = number | { length: number; least?: number; below: number } | false;

function obeys(array: unknown, rule: ArrayRule = false): boolean {
  if (rule === false) return array === undefined;
  const isFloats = typeof rule === "number";
  const { length, least = 0, below } = isFloats ? { length: rule, least: -Number.MAX_VALUE, below: Infinity } : rule;
  if (!(array instanceof (isFloats ? Float32Array : Int32Array)) || array.length !== length) return false;
  for (let i = 0; i < length; i++) if (!(array[i] >= least && array[i] < below)) return false;
  return true;
}

/** There must be just the arrays that the rules describe. */
export function checkArrays(arrays: Fitted["arrays"], rules: Record<string, ArrayRule>): void {
  for (const name of Object.keys({ ...rules, ...arrays })) {
    demand(obeys(arrays[name], rules[name]), Object.hasOwn(rules, name) ? `its array ${name}` : "its list of arrays");
  }
}
