import { unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { checkExpansion } from "../../platform/gzip.js";
import { type OpenSource, readRest } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import type { ReaderOptions } from "../options.js";
import type { TableRows } from "../pair.js";
import { TITLE_ROWS } from "./columns.js";
import { addRow } from "./delimited.js";
import { rolesByName } from "./headers.js";

const MAX_BYTES = 500 << 20;
const MAX_CELLS = 50_000_000;
const BATCH = 4096;

/** The parser fills in every cell up to the farthest, so a few bytes could ask for any amount of memory. */
function cellsSpanned(sheet: Uint8Array): number {
  let [rows, columns] = [0, 1];
  for (const [, address] of new TextDecoder().decode(sheet).matchAll(/\sr\s*=\s*["']([^"'<]*)/g)) {
    const letters = /^\D*/.exec(address)?.[0] ?? "";
    rows = Math.max(rows, Number(address.slice(letters.length)));
    columns = Math.max(
      columns,
      [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  // An empty row costs as much as several cells.
  return rows * Math.max(8, columns);
}

/** The workbook's XML, checked against the limits and stored again without compression, which also spares the parser its workers. */
function unpack(bytes: Uint8Array, name: string): Uint8Array<ArrayBuffer> {
  const tooLarge = (limit: string) =>
    new RelvecError(`${name} is past the limit of ${limit}. Save the sheet as CSV UTF-8.`);
  let size = 0;
  const files = unzipSync(bytes, {
    filter(file) {
      if (!/^(xl|_rels)\/.*\.(xml|rels)$/.test(file.name)) return false;
      size += Math.max(file.size, file.originalSize);
      checkExpansion(name, bytes.length, size);
      if (size > MAX_BYTES) throw tooLarge(`${MAX_BYTES >> 20} MiB unpacked`);
      return true;
    },
  });
  if (!files["xl/workbook.xml"]) {
    throw new RelvecError(
      `${name} is a zip archive, but no xlsx workbook. Unpack it, or save it as .xlsx or CSV UTF-8.`,
    );
  }
  const cells = Object.values(files).reduce((sum, file) => sum + cellsSpanned(file), 0);
  if (!(cells <= MAX_CELLS)) throw tooLarge(`${count(MAX_CELLS)} cells, empty ones included`);
  return zipSync(files, { level: 0 }) as Uint8Array<ArrayBuffer>;
}

function cellText(cell: unknown): string {
  return cell instanceof Date ? (cell.toJSON() ?? "").replace("T00:00:00.000Z", "") : String(cell ?? "");
}

async function readSheets(bytes: Uint8Array, name: string): Promise<{ sheet: string; data: unknown[][] }[]> {
  try {
    const sheets = await readWorkbook(unpack(bytes, name).buffer, { parseNumber: (text) => text });
    return sheets.filter(({ data }) => data.length);
  } catch (error) {
    if (error instanceof RelvecError) throw error;
    throw new RelvecError(`${name} is a zip or xlsx file that is cut short or damaged. Save it again.`, {
      cause: error,
    });
  }
}

/** The rows of the sheet that was asked for, or else of the first with a known header, or else of the first with any. */
export async function* sheetRows(
  source: OpenSource,
  { name, sheet: wanted, warn }: ReaderOptions,
): AsyncGenerator<TableRows> {
  const sheets = await readSheets(await readRest(source, MAX_BYTES), name);
  if (!sheets.length) return;
  const names = sheets.map(({ sheet }) => quote(sheet)).join(", ");
  const chosen =
    wanted === undefined
      ? (sheets.find(({ data }) => data.slice(0, TITLE_ROWS).some((row) => rolesByName(row.map(cellText)))) ??
        sheets[0])
      : sheets.find(({ sheet }) => sheet.toLowerCase() === wanted.toLowerCase());
  if (!chosen)
    throw new RelvecError(`${name} has no rows in a sheet named ${quote(wanted ?? "")}. Its sheets are ${names}.`);
  if (wanted === undefined && sheets.length > 1) {
    warn(`${name}: read only the sheet ${quote(chosen.sheet)}, of ${names}. \`sheet\` chooses another.`);
  }
  for (let start = 0; start < chosen.data.length; start += BATCH) {
    const rows: TableRows = { cells: [], lines: [] };
    for (const [i, row] of chosen.data.slice(start, start + BATCH).entries())
      addRow(rows, row.map(cellText), start + i + 1);
    yield rows;
  }
}
