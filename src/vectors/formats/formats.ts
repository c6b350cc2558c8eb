// The table of vector formats. A new one is a file that exports a `ReadFormat`, and an entry here.
// biome-ignore-all lint/suspicious/noControlCharactersInRegex: magic numbers are made of them
import { detectRows } from "./detect.js";
import { type ReadFormat, withWindow } from "./format.js";
import { BinaryRows, type RowFormat, type Rows } from "./rows.js";
import { TextRows } from "./text.js";
import type { Window } from "./window.js";

const HEAD = 512;

const readNpy: ReadFormat = async (window, { filter, vectorWords }) =>
  (await import("./npy.js")).readNpy(window, filter, (read) => {
    if (vectorWords) return withWindow(vectorWords, window.run, read);
    throw window.error(
      "a .npy file has no words. List them, one to a line, in a .vocab file beside it or with `vectorWords`.",
    );
  });

/** How a file of each format starts, as Latin-1, and its reader. Any other file is a list of rows, as word2vec's. */
const FORMATS: [RegExp, () => Promise<ReadFormat>][] = [
  [/^\xba\x16\x4f\x2f/, async () => (await import("./fasttext.js")).readFastText],
  [/^\x93NUMPY/, async () => readNpy],
];

/** The content tells the format. For a list of rows, the window is left at the first row. */
export async function detect(window: Window): Promise<ReadFormat | RowFormat> {
  await window.skipByteOrderMark();
  await window.fill(HEAD);
  const head = window.latin1(HEAD);
  return FORMATS.find(([start]) => start.test(head))?.[1]() ?? detectRows(window);
}

export function rowsOf(window: Window, format: RowFormat): Rows {
  return format.kind === "text" ? new TextRows(window, format) : new BinaryRows(window, format);
}
