import { quote } from "./text.js";

/** A failure that the user can mend. Its message names the place, the cause and the way out. */
export class RelvecError extends Error {
  override name = "RelvecError";
}

/** Returns `value` if it is a whole number within the bounds. */
export function wholeNumber(name: string, value: number, least = 1, most = 2 ** 31 - 1): number {
  if (Number.isInteger(value) && value >= least && value <= most) return value;
  const range = most === 2 ** 31 - 1 && !(value > most) ? `at least ${least}` : `from ${least} to ${most}`;
  throw new RelvecError(`${name} must be a whole number, ${range}; got ${value}.`);
}

/** Returns `value` if it is one of `choices`. */
export function oneOf<T extends string>(name: string, value: string, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw new RelvecError(`${name} must be one of ${choices.join(", ")}; got ${quote(value)}.`);
}
