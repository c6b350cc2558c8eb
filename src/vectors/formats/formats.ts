// The table of vector formats. A new one is a file that exports a `ReadFormat`, and an entry here.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: magic numbers are made of them
import { detectRows } from "./detect.js";
import type { FormatOptions, VectorFormat } from "./format.js";
import type { RowFormat } from "./rows.js";
import type { Window } from "./window.js";

const HEAD = 512;

/** How a file of each format starts, as Latin-1, and its reader. Any other file is a list of rows, or a table. */
const FORMATS: [RegExp, () => Promise<VectorFormat>][] = [
  [/^\xba\x16\x4f\x2f/, async () => ({ read: (await import("./fasttext.js")).readFastText, seeks: true })],
  [/^\x93NUMPY/, async () => ({ read: (await import("./npy.js")).readNpy, seeks: true })],
  // "[" and "{" may be words, but are then followed by a number.
  [
    /^\s*(?:\{\s*["}]|\[\s*[[{\]]|\["[^"\n]*",|\[-?\d[^\s,]*,)/,
    async () => ({ read: (await import("./json.js")).readJson }),
  ],
];

/** The content tells the format. For a list of rows, the window is left at the first row. */
export async function detect(window: Window, options: FormatOptions): Promise<VectorFormat | RowFormat> {
  await window.skipByteOrderMark();
  await window.fill(HEAD);
  const head = window.latin1(HEAD);
  return FORMATS.find(([start]) => start.test(head))?.[1]() ?? detectRows(window, options);
}
