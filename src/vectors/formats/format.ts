// What the reader of a vector format is given.
import type { Run } from "../../engine/run.js";
import { openSource, type Source } from "../../platform/source.js";
import type { KeyFilter } from "../lookup/wanted.js";
import type { Vectors } from "../vectors.js";
import { Window } from "./window.js";

export interface FileOptions {
  /** The words of a matrix that has none. Default: `x.vocab`, `x.words`, `x.txt` or `vocab.txt` beside `x.npy`. */
  vectorWords?: Source;
  /** The column with the words, by its header or its number: of `vectorWords`, or of a table of vectors. */
  vectorWordsColumns?: string | string[];
  /** Reads a file that has fewer rows than its header declares. */
  ignoreCount?: boolean;
}

export interface FormatOptions extends FileOptions {
  /** A list that lies beside the file. */
  wordsBeside?: string;
  /** Default: every row is kept. */
  filter?: KeyFilter;
  /** Whether to read the context vectors of a format that holds them. */
  context?: boolean;
}

/** The window is at the start of the file. */
export type ReadFormat = (window: Window, options: FormatOptions) => Promise<Vectors>;

export interface VectorFormat {
  read: ReadFormat;
  /** It reads little but the rows that it keeps, so reading it again for other words is cheap. */
  seeks?: boolean;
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
