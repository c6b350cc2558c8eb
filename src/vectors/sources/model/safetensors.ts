// safetensors: a length of 8 bytes, a JSON header with each tensor's type, shape and place, and then the values.
import type { Run } from "../../../engine/run.js";
import { openSource, readRest } from "../../../platform/source.js";
import { RelvecError } from "../../../util/errors.js";
import { quote } from "../../../util/text.js";
import type { Json } from "./folder.js";

const LONGEST_HEADER = 100_000_000;
const LARGEST_TENSOR = 2 ** 31 - 1;

export interface StoredTensor {
  /** A letter or two and the bits in a value, such as `F16`. */
  type: string;
  shape: number[];
  bytes: Uint8Array;
}

/** For each pattern, the first tensor whose name it matches. No other is read, where the source can seek. */
export async function readTensors(path: string, patterns: RegExp[], name: string, run: Run) {
  const source = await openSource(path, run.options.signal);
  const damaged = (problem: string): Error => new RelvecError(`${name}: ${problem}. Fetch the model again.`);
  try {
    const whole = source.readAt ? undefined : await readRest(source);
    const read = async (start: number, length: number): Promise<Uint8Array> => {
      const bytes = whole?.subarray(start, start + length) ?? (await source.readAt?.(start, length));
      if (bytes?.length !== length) throw damaged("its .safetensors file is truncated");
      return bytes;
    };
    const length = Number(new DataView((await read(0, 8)).slice().buffer).getBigUint64(0, true));
    if (length > LONGEST_HEADER) throw damaged("its .safetensors file is something else, such as a Git LFS pointer");
    const text = new TextDecoder().decode(await read(8, length));
    let header: [string, Json][];
    try {
      header = Object.entries(JSON.parse(text));
    } catch {
      throw damaged("the header of its .safetensors file is not JSON");
    }

    const readTensor = async ([key, entry]: [string, Json]): Promise<StoredTensor> => {
      const { dtype, shape, data_offsets: offsets } = entry ?? {};
      const areSizes = (sizes: unknown): boolean =>
        Array.isArray(sizes) && sizes.every((size) => Number.isSafeInteger(size) && size >= 0);
      const valueBytes = Number(/\d+/.exec(dtype)) / 8;
      const size = areSizes(shape) ? shape.reduce((all: number, side: number) => all * side, valueBytes) : 0;
      if (!size || !areSizes(offsets) || offsets[1] - offsets[0] !== size) throw damaged(`${quote(key)} is damaged`);
      if (size > LARGEST_TENSOR) throw new RelvecError(`${name}: ${quote(key)} is over 2 GiB. Choose a smaller model.`);
      return { type: String(dtype), shape, bytes: await read(8 + length + offsets[0], size) };
    };
    const entries = patterns.map((pattern) => header.find(([key]) => pattern.test(key)));
    return await Promise.all(entries.map((entry) => entry && readTensor(entry)));
  } finally {
    await source.close();
  }
}
