import { fromBase64 } from "../../../platform/runtime.js";
import { RelvecError } from "../../../util/errors.js";
import { openPacked, type PackedVectors } from "./packed.js";
import { loadText } from "./text.js";

/**
 * The file ships as a module of base64, since a dynamic import is the one way to a file that every bundler and
 * runtime follows with no set-up. Four characters hold three bytes, so any part can be decoded alone.
 */
async function open(): Promise<PackedVectors> {
  const text = await loadText().catch((error: Error) => {
    throw new RelvecError(
      `Cannot load the built-in vectors (${error.message}). Deploy all of relvec's files, or name other vectors.`,
    );
  });
  return openPacked((start, end) => {
    const bytes = fromBase64(text.slice(4 * Math.floor(start / 3), 4 * Math.ceil(end / 3)));
    return bytes.subarray(start % 3, (start % 3) + end - start);
  }, "the built-in vectors");
}

let loaded: PackedVectors | undefined;

export async function loadBuiltin(): Promise<PackedVectors> {
  loaded ??= await open();
  return loaded;
}
