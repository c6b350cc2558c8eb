import type { Command } from "commander";
import type { ReadOptions } from "../pairs/options.js";
import type { Pair } from "../pairs/pair.js";
import { readPairs } from "../pairs/read.js";
import { checkRowsPath, formatRows, outputColumns } from "../pairs/write.js";
import { listOf } from "./options.js";
import type { Session } from "./session.js";

export type PairsFlags = Pick<ReadOptions, "columns" | "sheet" | "language" | "keepSchema" | "select">;

export function addPairsOptions(command: Command): Command {
  return command
    .option("--columns <list>", "the columns' order (head,relation,tail) or their headers (head=from,tail=to)")
    .option("--sheet <name>", "xlsx: the worksheet to read")
    .option("--language <tag>", "RDF: the language of the labels (default: en)")
    .option("--keep-schema", "RDF: keep schema declarations and blank nodes")
    .option("--select <list>", "SemEval: any of single-words, no-other, no-direction, lower-case", listOf(String));
}

/** `added` names the columns that the command adds, so that input columns of the same names are kept apart. */
export function readOptions(session: Session, flags: PairsFlags, added?: readonly string[]): ReadOptions {
  const { columns, sheet, language, keepSchema, select } = flags;
  if (added && session.rowsPath) checkRowsPath(session.rowsPath);
  return { ...session.options, columns, sheet, language, keepSchema, select, reserved: added };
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
