import type { Pair } from "../pairs/pair.js";
import { formatRows, outputColumns } from "../pairs/write.js";
import type { Session } from "./session.js";

/** The pairs of several files, one after another. */
export async function readAll(session: Session, paths: string[], added: readonly string[]): Promise<Pair[]> {
  const files: Pair[][] = [];
  for (const path of paths) files.push(await session.readPairs(path, added));
  return files.length > 1 ? files.flat() : files[0];
}

/** Writes a table, if there is a path for it. */
export async function writeTable(
  session: Session,
  path: string | undefined,
  rows: Iterable<object>,
  columns: string[],
): Promise<void> {
  if (path) await session.write(path, formatRows(rows, { path, columns }));
}

/** Writes pairs with the `added` columns to where the session's rows go, if anywhere. */
export function writeRows(
  session: Session,
  rows: readonly object[],
  added: readonly string[],
  path = session.rowsPath,
): Promise<void> {
  return writeTable(session, path, rows, outputColumns(rows, added));
}
