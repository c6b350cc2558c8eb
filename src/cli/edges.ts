// What `audit` and `suggest` share: reading decisions, and writing edges as a table or as RDF.
import type { Pair } from "../pairs/pair.js";
import { checkRowsPath } from "../pairs/write.js";
import { formatTriples, isRdfPath } from "../pairs/write-rdf.js";
import { writeTable } from "./rows.js";
import type { Session } from "./session.js";

/** Refuses a name that promises some other format, before any work is done. */
export function checkEdgePaths(...paths: (string | undefined)[]): void {
  for (const path of paths) if (path && !isRdfPath(path)) checkRowsPath(path);
}

/** An earlier output has a header of its own, so the options that say how to read the graph do not apply. */
export async function readOutput(session: Session, path: string | undefined): Promise<Pair[] | undefined> {
  return path === undefined ? undefined : (await import("../pairs/read.js")).readPairs(path, session.run);
}

export async function writeEdges(
  session: Session,
  path: string | undefined,
  rows: readonly Pair[],
  { columns, graph }: { columns: string[]; graph?: readonly Pair[] },
): Promise<void> {
  if (path && isRdfPath(path)) await session.write(path, formatTriples(rows, { path, graph }));
  else await writeTable(session, path, rows, columns);
}
