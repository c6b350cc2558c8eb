import type { TestRow } from "../model/testing.js";
import { formatRows, outputColumns } from "../pairs/write.js";
import type { Session } from "./session.js";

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

export function roundProbabilities(rows: TestRow[]): TestRow[] {
  return rows.map((row) => ({ ...row, probability: row.probability && Number(row.probability.toFixed(4)) }));
}
