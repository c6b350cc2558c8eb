// A workbook of one sheet, written as its rows come. Text is stored as text, so no spreadsheet runs or converts it.
import { strToU8, Zip, ZipDeflate } from "fflate";
import { concatBytes } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { count } from "../util/text.js";

const MAX_ROWS = 1_048_576;
const MAX_CHARACTERS = 32_767;
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = "application/vnd.openxmlformats-";

const link = (type: string, target: string): string =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships"><Relationship Id="rId1" Type="${RELATIONSHIPS}/${type}" Target="${target}"/></Relationships>`;

const PARTS = {
  "[Content_Types].xml": `<Types xmlns="${SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="${TYPE}package.relationships+xml"/>
<Override PartName="/xl/workbook.xml" ContentType="${TYPE}officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${TYPE}officedocument.spreadsheetml.worksheet+xml"/></Types>`,
  "_rels/.rels": link("officeDocument", "xl/workbook.xml"),
  "xl/workbook.xml": `<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><sheets><sheet name="Rows" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  "xl/_rels/workbook.xml.rels": link("worksheet", "worksheets/sheet1.xml"),
};

function escaped(text: string): string {
  const code = (character: string) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`;
  const safe = text.replace(/_(?=x[0-9a-fA-F]{4})|[^\t\n -\ufffd]/g, code);
  return safe.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

const letters = (column: number): string =>
  (column < 26 ? "" : letters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));

function cellXml(value: string | number, address: string, path: string): string {
  if (typeof value === "number") return `<c r="${address}"><v>${value}</v></c>`;
  if (value.length > MAX_CHARACTERS) {
    throw new RelvecError(
      `Cannot write ${path}: cell ${address} is past a sheet's limit of ${count(MAX_CHARACTERS)} characters. Write .tsv or .jsonl.`,
    );
  }
  return value && `<c r="${address}" t="inlineStr"><is><t xml:space="preserve">${escaped(value)}</t></is></c>`;
}

/** The bytes of the file, from batches of rows. */
export async function* xlsxBytes(
  batches: AsyncIterable<(string | number)[][]>,
  path: string,
): AsyncGenerator<Uint8Array<ArrayBuffer>> {
  const chunks: Uint8Array[] = [];
  const zip = new Zip((_, chunk) => chunks.push(chunk));
  function addPart(name: string, start: string, whole: boolean): ZipDeflate {
    const part = new ZipDeflate(name, { level: 1 });
    // A fixed local time gives the same bytes everywhere.
    part.mtime = new Date(2000, 0, 1);
    zip.add(part);
    part.push(strToU8(`<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n${start}`), whole);
    return part;
  }
  for (const [name, xml] of Object.entries(PARTS)) addPart(name, xml, true);
  const sheet = addPart("xl/worksheets/sheet1.xml", `<worksheet ${MAIN}><sheetData>`, false);
  let row = 0;
  for await (const batch of batches) {
    let xml = "";
    for (const cells of batch) {
      if (++row > MAX_ROWS)
        throw new RelvecError(
          `Cannot write ${path}: a sheet holds ${count(MAX_ROWS)} rows at most. Write .csv or .tsv.`,
        );
      xml += `<row r="${row}">${cells.map((cell, i) => cellXml(cell, letters(i) + row, path)).join("")}</row>`;
    }
    sheet.push(strToU8(xml));
    yield concatBytes(chunks.splice(0));
  }
  sheet.push(strToU8("</sheetData></worksheet>"), true);
  zip.end();
  yield concatBytes(chunks);
}
