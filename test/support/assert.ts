import * as assert from "uvu/assert";

/** Asserts that the work fails with one of relvec's own errors, and that its message matches. */
export async function rejects(work, pattern) {
  try {
    await (typeof work === "function" ? work() : work);
  } catch (error) {
    assert.is(error.name, "RelvecError", error.stack);
    assert.match(error.message, pattern);
    return;
  }
  assert.unreachable(`expected an error like ${pattern}`);
}

/** Asserts that two numbers, or two arrays element by element, are within `tolerance`. */
export function close(actual, expected, tolerance) {
  const [got, wanted] = [actual, expected].map((value) => (typeof value === "number" ? [value] : value));
  assert.is(got.length, wanted.length);
  for (let i = 0; i < got.length; i++) {
    if (!(Math.abs(got[i] - wanted[i]) <= tolerance)) assert.unreachable(`at ${i}: ${got[i]}, not ${wanted[i]}`);
  }
}
