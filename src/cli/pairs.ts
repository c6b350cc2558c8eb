import type { Command } from "commander";
import type { Pair } from "../pairs/pair.js";
import { type ReadOptions, readPairs } from "../pairs/read.js";
import { formatRows, outputColumns } from "../pairs/write.js";
import type { Session } from "./session.js";

export interface PairsFlags {
  columns?: string;
}

export function addPairsOptions(command: Command): Command {
  return command.option("--columns <list>", "the columns' order (head,relation,tail) or headers (head=from,tail=to)");
}

/** `added` names the columns that the command adds, so that input columns of the same names are kept apart. */
export function readOptions(session: Session, flags: PairsFlags, added?: readonly string[]): ReadOptions {
  return { ...session.options, columns: flags.columns, reserved: added };
}

export function loadPairs(
  session: Session,
  path: string,
  flags: PairsFlags,
  added?: readonly string[],
): Promise<Pair[]> {
  return session.timed("read", () => readPairs(path, readOptions(session, flags, added)));
}

/** Writes the rows to where the session's rows go, if anywhere. */
export async function writeRows(session: Session, rows: readonly object[], added: readonly string[]): Promise<void> {
  const path = session.rowsPath;
  if (path) await session.write(path, formatRows(rows, { path, columns: outputColumns(rows, added) }));
}
