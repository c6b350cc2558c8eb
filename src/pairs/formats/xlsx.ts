import { type OpenSource, readRest } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import { inBatches, type TableRows } from "../pair.js";
import { show } from "./cells.js";
import { TITLE_ROWS } from "./columns.js";
import { addRow } from "./delimited.js";
import { MAX_BYTES, openWorkbook, type Sheet } from "./workbook.js";

/** The sheet that was asked for, or else the first visible one with a known header, or else the first with rows. */
function chooseSheet(sheets: Sheet[], { name, sheet: wanted, warn, isHeader }: ReaderOptions): Map<number, string[]> {
  const candidates = sheets.filter((sheet) =>
    wanted === undefined ? !sheet.hidden : sheet.name.toLowerCase() === wanted.toLowerCase(),
  );
  const withRows = candidates.map((sheet) => ({ name: sheet.name, ...sheet.read() })).filter(({ rows }) => rows.size);
  const chosen = withRows.find(({ rows }) => [...rows.values()].slice(0, TITLE_ROWS).some(isHeader)) ?? withRows[0];
  const names = (some: { name: string }[]) => show(some.map((sheet) => sheet.name));
  if (!chosen && (wanted !== undefined || sheets.length > candidates.length)) {
    const where = wanted === undefined ? "a visible sheet" : `a sheet named ${quote(wanted)}`;
    throw new RelvecError(`${name} has no rows in ${where}. Its sheets are ${names(sheets)}; \`sheet\` chooses one.`);
  }
  if (withRows.length > 1)
    warn(`${name}: read only the sheet ${quote(chosen.name)}, of ${names(withRows)}. \`sheet\` chooses another.`);
  if (chosen?.unsaved) {
    warn(
      `${name}: read ${count(chosen.unsaved, "formula")} with no saved value as empty. Open the file in a spreadsheet and save it.`,
    );
  }
  return chosen?.rows ?? new Map();
}

export async function* sheetRows(source: OpenSource, options: ReaderOptions): AsyncGenerator<TableRows> {
  const bytes = await readRest(source, MAX_BYTES);
  let sheet: Map<number, string[]>;
  try {
    sheet = chooseSheet(openWorkbook(bytes, source.name), options);
  } catch (cause) {
    if (cause instanceof RelvecError) throw cause;
    throw new RelvecError(`${source.name} is a zip or xlsx file that is cut short or damaged. Save it again.`, {
      cause,
    });
  }
  for await (const { values } of inBatches([...sheet], "row")) {
    const rows: TableRows = { cells: [], lines: [] };
    for (const [line, cells] of values) addRow(rows, cells, line);
    yield rows;
  }
}
