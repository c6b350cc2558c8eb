import { fromBase64 } from "../../../platform/runtime.js";
import { RelvecError } from "../../../util/errors.js";
import { BUILT_IN } from "../../lookup/coverage.js";
import { openPacked, type PackedVectors } from "./packed.js";
import { loadText } from "./text.js";

/** `relvec` and `relvec/predict` are separate builds, and a program that has both loads the vectors once. */
const SHARED = Symbol.for("relvec.builtin.1");
const shared = globalThis as { [SHARED]?: ReturnType<typeof loadText> };

/**
 * The file ships as a module of base64, since a dynamic import is the one way to a file that every bundler and
 * runtime follows with no set-up. Four characters hold three bytes, so any part can be decoded alone.
 */
async function open(): Promise<PackedVectors> {
  shared[SHARED] ??= loadText();
  const text = await shared[SHARED].catch((error: Error) => {
    delete shared[SHARED];
    throw new RelvecError(
      `Cannot load the built-in vectors (${error.message}). Deploy all of relvec's files, or name other vectors.`,
    );
  });
  return openPacked((start, end) => {
    const bytes = fromBase64(text.slice(4 * Math.floor(start / 3), 4 * Math.ceil(end / 3)));
    return bytes.subarray(start % 3, (start % 3) + end - start);
  }, BUILT_IN);
}

let loaded: PackedVectors | undefined;

export async function loadBuiltin(): Promise<PackedVectors> {
  loaded ??= await open();
  return loaded;
}
