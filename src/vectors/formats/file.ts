import type { Run } from "../../engine/run.js";
import { openSource, type Source } from "../../platform/source.js";
import type { Wanted } from "../lookup/wanted.js";
import { wordsBeside } from "../paths.js";
import type { Vectors } from "../vectors.js";
import { detect, type Format } from "./detect.js";
import { BinaryRows, type Layout, type Rows, readRows } from "./rows.js";
import { TextRows } from "./text.js";
import { Window } from "./window.js";

export interface FileOptions {
  /** The words of a .npy matrix, one to a line. Default: `x.vocab`, `x.words`, `x.txt` or `vocab.txt` beside `x.npy`. */
  vectorWords?: Source;
  /** Reads a file that has fewer rows than its header declares. */
  ignoreCount?: boolean;
}

export interface ReadOptions extends FileOptions {
  /** Default: every row. */
  wanted?: Wanted;
  /** Whether to read the context vectors of a format that holds them. */
  context?: boolean;
}

export async function withWindow<T>(source: Source, run: Run, read: (window: Window) => Promise<T>): Promise<T> {
  const opened = await openSource(source, run.options.signal);
  try {
    const window = await Window.open(opened, run);
    return await read(window).finally(() => window.close());
  } finally {
    await opened.close();
  }
}

export function rowsOf(window: Window, layout: Layout): Rows {
  return layout.kind === "text" ? new TextRows(window, layout) : new BinaryRows(window, layout);
}

export async function readFormat(
  source: Source,
  window: Window,
  format: Format,
  options: ReadOptions,
): Promise<Vectors> {
  const { wanted, context = false, ignoreCount = false, vectorWords } = options;
  if (format === "fasttext") return (await import("./fasttext.js")).readFastText(window, wanted, context);
  if (format !== "npy") return readRows(rowsOf(window, format), wanted, ignoreCount);
  return (await import("./npy.js")).readNpy(window, wanted, (read) => {
    const words = vectorWords ?? wordsBeside(source);
    if (words) return withWindow(words, window.run, read);
    throw window.error(
      "a .npy file has no words. List them, one to a line, in a .vocab file beside it or with --vector-words.",
    );
  });
}

/** Reads one file of any format. */
export function readVectorFile(source: Source, options: ReadOptions, run: Run): Promise<Vectors> {
  return withWindow(source, run, async (window) => readFormat(source, window, await detect(window), options));
}
