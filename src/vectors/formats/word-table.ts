import type { Run } from "../../engine/run.js";

/** The word of each row of a matrix, or undefined if the file is a plain list. */
export async function readWordTable(
  file: File,
  columns: string | string[] | undefined,
  run: Run,
): Promise<string[] | undefined> {
  const options = { columns, signal: run.options.signal, onWarning: (message: string) => run.warn(message) };
  return (await import("../../pairs/mapping.js")).readWordTable(file, options, "vectorWordsColumns");
}
