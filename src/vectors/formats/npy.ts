// NumPy's .npy: a matrix alone, so its words come from a second file.
import { ValueType } from "../../generated/assembly/vectors/values.js";
import { quote } from "../../util/text.js";
import type { Vectors } from "../vectors.js";
import { checkShape, newMatrix } from "./collector.js";
import type { FormatOptions } from "./format.js";
import type { Window } from "./window.js";
import { readMatrixWords } from "./word-list.js";

/** The most values of a column that are read at once. */
const RUN = 1 << 15;

interface Header {
  height: number;
  dimensions: number;
  byColumn: boolean;
  bytesPerValue: number;
  bigEndian: boolean;
  type: number;
}

async function readHeader(window: Window): Promise<Header> {
  const incomplete = (): Error => window.truncated("the .npy header is incomplete");
  if (!(await window.fill(12))) throw incomplete();
  const view = window.view();
  const length = view.getUint8(6) === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  if (length > 1 << 17 || !(await window.fill(length))) throw incomplete();
  const text = window.latin1(length);
  window.start += length;
  const [, order, code] = /['"]descr['"]\s*:\s*['"]([<>|=]?)(\w+)['"]/.exec(text) ?? [];
  const byColumn = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(text)?.[1];
  const shape = /['"]shape['"]\s*:\s*\(([\d ,L]{0,100})\)/.exec(text)?.[1];
  if (code === "O") throw window.error("this .npy holds a Python pickle of objects. Save a plain array of floats.");
  if (!code || !byColumn || shape === undefined) throw window.error("the .npy header does not describe a plain array.");
  if (code.length > 2 || !Object.hasOwn(ValueType, code))
    throw window.error(`the array's type is ${quote(code)}. Save it as float32.`);
  const sizes = shape.match(/\d+/g)?.map(Number) ?? [];
  if (sizes.length !== 2) throw window.error(`the array's shape is (${shape}). It must have one row for each word.`);
  const [height, dimensions] = sizes;
  checkShape(window.source.name, height, dimensions);
  if (!height) throw window.error("it holds no vectors.");
  const type = ValueType[code as keyof typeof ValueType];
  const bytesPerValue = Number(code[1]);
  return { height, dimensions, byColumn: byColumn === "True", bytesPerValue, bigEndian: order === ">", type };
}

export async function readNpy(window: Window, options: FormatOptions): Promise<Vectors> {
  const { height, dimensions, byColumn, bytesPerValue, bigEndian, type } = await readHeader(window);
  const { offset, source } = window;
  const { list, rows, checkHeight } = await readMatrixWords(window, options);
  checkHeight(height);

  const input = newMatrix(source.name, rows.length, dimensions);
  const { kernels, row: values } = window.space;
  const decodeRow = (length: number): void =>
    kernels.decodeValues(values.byteOffset, window.start, length, type, bigEndian);
  const nonFinite = (word: number): Error =>
    window.error(`row ${rows[word] + 1}, word ${quote(list.words[word])}: non-finite value. Mend the row.`);
  const readColumns = (): Promise<void> => {
    const runs = Math.ceil(height / RUN);
    const firstRow = (i: number): number => (i % runs) * RUN;
    const start = (i: number): number => offset + (Math.floor(i / runs) * height + firstRow(i)) * bytesPerValue;
    const length = (i: number): number => Math.min(RUN, height - firstRow(i)) * bytesPerValue;
    let word = 0;
    return window.visit({ count: rows.length && runs * dimensions, start, length }, (i) => {
      if (!firstRow(i)) word = 0;
      decodeRow(length(i) / bytesPerValue);
      const [first, column] = [firstRow(i), Math.floor(i / runs)];
      for (; rows[word] < first + RUN; word++) {
        const value = values[rows[word] - first];
        if (!Number.isFinite(value)) throw nonFinite(word);
        input[word * dimensions + column] = value;
      }
    });
  };
  const readRows = (): Promise<void> => {
    const length = dimensions * bytesPerValue;
    return window.visit(
      { count: rows.length, start: (i) => offset + rows[i] * length, length: () => length },
      (word) => {
        decodeRow(dimensions);
        if (kernels.firstNonFinite(values.byteOffset, dimensions) >= 0) throw nonFinite(word);
        input.set(values.subarray(0, dimensions), word * dimensions);
      },
    );
  };
  await window.sized(offset + height * dimensions * bytesPerValue, byColumn ? readColumns : readRows);
  return list.toVectors({ input, dimensions }, window.run);
}
