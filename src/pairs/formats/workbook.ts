// The parts of an xlsx file (ECMA-376), as far as they decide what a sheet shows.
import { unzipSync } from "fflate";
import { format } from "numfmt";
import { Parser } from "saxen";
import { checkExpansion } from "../../platform/gzip.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";

export const MAX_BYTES = 500 << 20;
const MAX_CELLS = 50_000_000;
const DAYS_TO_1904 = 1462;

/** The number formats that a file names by id alone. Those of dates depend on the reader's country, and are ISO here. */
const BUILT_IN_FORMATS: [string, string][] = Object.entries({
  ...{ 1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00", 12: "# ?/?", 13: "# ??/??" },
  ...{ 14: "yyyy-mm-dd", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 18: "h:mm AM/PM", 19: "h:mm:ss AM/PM", 20: "h:mm" },
  ...{ 21: "h:mm:ss", 22: "yyyy-mm-dd h:mm", 31: "yyyy-mm-dd", 45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss.0" },
});

type Attributes = Record<string, string>;

export interface Sheet {
  name: string;
  hidden: boolean;
  /** The rows that hold anything, by their numbers, and how many formulas have no saved value. */
  read(): { rows: Map<number, string[]>; unsaved: number };
}

/** XML cannot hold control characters, so a cell has them as `_x000D_`. */
const unescaped = (text: string): string =>
  text.replace(/_x([0-9a-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));

/** Calls `visit` at the end of each element, with its own text and its parent's name. Names lose their prefixes. */
function walk(
  bytes: Uint8Array | undefined,
  visit: (tag: string, attributes: Attributes, text: string, parent: string) => void,
): void {
  if (!bytes) return;
  const open: [string, Attributes][] = [];
  const parser = new Parser();
  let text = "";
  parser.on("openTag", (tag, attributesOf, decode) => {
    const attributes = attributesOf();
    for (const name in attributes) attributes[name] = decode(attributes[name]);
    if (open.push([tag.slice(tag.indexOf(":") + 1), attributes]) > 100) throw new Error("too deep");
    text = "";
  });
  parser.on("text", (part, decode) => {
    text += decode(part);
  });
  parser.on("cdata", (part) => {
    text += part;
  });
  parser.on("closeTag", () => {
    const [tag, attributes] = open.pop() as [string, Attributes];
    visit(tag, attributes, text, open.at(-1)?.[0] ?? "");
  });
  parser.parse(new TextDecoder().decode(bytes));
}

/** Whether an element holds a cell's own text, and not a guide to its pronunciation. */
const isText = (tag: string, parent: string): boolean => tag === "t" && parent !== "rPh";

function readStrings(bytes?: Uint8Array): string[] {
  const strings: string[] = [];
  let whole = "";
  walk(bytes, (tag, _, text, parent) => {
    if (isText(tag, parent)) whole += text;
    if (tag !== "si") return;
    strings.push(unescaped(whole));
    whole = "";
  });
  return strings;
}

/** The number format of each style. */
function readFormats(bytes?: Uint8Array): (string | undefined)[] {
  const codes = new Map(BUILT_IN_FORMATS);
  const ids: string[] = [];
  walk(bytes, (tag, { numFmtId, formatCode }, _, parent) => {
    if (tag === "numFmt" && parent === "numFmts") codes.set(numFmtId, formatCode);
    if (tag === "xf" && parent === "cellXfs") ids.push(numFmtId);
  });
  return ids.map((id) => (/^(general|@)$/i.test(codes.get(id) ?? "") ? undefined : codes.get(id)));
}

function numberText(stored: string, code: string | undefined, from1904: boolean): string {
  const value = Number(stored);
  // A sheet shows 15 digits, and stores 1.1 with 17.
  if (!code || code.length > 255) return /^-?\d+$/.test(stored) ? stored : String(Number(value.toPrecision(15)));
  const isDate = from1904 && /[dy]/i.test(code.replace(/"[^"]*"|\[[^\]]*\]|\\./g, ""));
  return format(code, isDate ? value + DAYS_TO_1904 : value, { throws: false, invalid: stored, nbsp: false });
}

/** `B7` as its row's number and its column's index. */
function position(address: string): [row: number, column: number] {
  const [, letters, row] = /^([A-Z]{1,3})(\d+)$/.exec(address) as RegExpExecArray;
  return [Number(row), [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1];
}

const tooLarge = (name: string, limit: string) =>
  new RelvecError(`${name} is past the limit of ${limit}. Save the sheet as CSV UTF-8.`);

function readSheet(
  bytes: Uint8Array,
  shown: (stored: string, cell: Attributes) => string,
  name: string,
): ReturnType<Sheet["read"]> {
  const rows = new Map<number, string[]>();
  let [cells, stored, formula]: [string[], string, boolean] = [[], "", false];
  let [row, column, width, merged, unsaved] = [0, -1, 0, 0, 0];
  walk(bytes, (tag, attributes, text, parent) => {
    if (tag === "v" || isText(tag, parent)) stored += text;
    else if (tag === "f") formula = true;
    else if (tag === "c") {
      column = attributes.r ? position(attributes.r)[1] : column + 1;
      if (stored) cells[column] = shown(stored, attributes);
      else if (formula && attributes.t !== "str") unsaved++;
      [stored, formula] = ["", false];
    } else if (tag === "row") {
      row = Number(attributes.r) || row + 1;
      if (cells.length) rows.set(row, cells);
      width = Math.max(width, cells.length);
      [cells, column] = [[], -1];
    } else if (tag === "mergeCell") {
      // A merged cell belongs to each of its rows. Across columns it is still one value, such as a title.
      const [[top, left], [bottom] = [0]] = attributes.ref.split(":").map(position);
      const value = rows.get(top)?.[left];
      for (let at = top + 1; value && at <= Math.min(bottom, row) && merged++ < MAX_CELLS; at++) {
        const below = rows.get(at);
        if (below) below[left] = value;
      }
    }
    if (rows.size * width + merged > MAX_CELLS) throw tooLarge(name, `${count(MAX_CELLS)} cells, empty ones included`);
  });
  for (const [at, sparse] of rows)
    rows.set(
      at,
      Array.from({ length: width }, (_, i) => sparse[i] ?? ""),
    );
  return { rows, unsaved };
}

function unpack(bytes: Uint8Array, name: string): Record<string, Uint8Array> {
  let size = 0;
  return unzipSync(bytes, {
    filter(file) {
      if (!/^xl\/.*\.(xml|rels)$/.test(file.name)) return false;
      size += Math.max(file.size, file.originalSize);
      checkExpansion(name, bytes.length, size);
      if (size > MAX_BYTES) throw tooLarge(name, `${MAX_BYTES >> 20} MiB unpacked`);
      return true;
    },
  });
}

/** The worksheets, without the chart sheets. A damaged file may throw any error, here or when a sheet is read. */
export function openWorkbook(bytes: Uint8Array, name: string): Sheet[] {
  const files = unpack(bytes, name);
  if (!files["xl/workbook.xml"]) {
    throw new RelvecError(
      `${name} is a zip archive, but no xlsx workbook. Unpack it, or save it as .xlsx or CSV UTF-8.`,
    );
  }
  const parts: { id: string; type: string; content?: Uint8Array }[] = [];
  walk(files["xl/_rels/workbook.xml.rels"], (_, { Id, Type, Target }) => {
    if (Id)
      parts.push({ id: Id, type: Type.replace(/.*\//, ""), content: files[Target.replace(/^(\/xl\/|\.\/)?/, "xl/")] });
  });
  const strings = readStrings(parts.find(({ type }) => type === "sharedStrings")?.content);
  const formats = readFormats(parts.find(({ type }) => type === "styles")?.content);
  let from1904 = false;

  function shown(stored: string, { t: type = "n", s: style = "0" }: Attributes): string {
    if (type === "s") return strings[Number(stored)].toString();
    if (type === "b") return stored === "0" ? "FALSE" : "TRUE";
    return type === "n" ? numberText(stored, formats[Number(style)], from1904) : unescaped(stored);
  }

  const sheets: Sheet[] = [];
  walk(files["xl/workbook.xml"], (tag, attributes) => {
    if (tag === "workbookPr") from1904 ||= /^(1|true)$/.test(attributes.date1904);
    if (tag !== "sheet") return;
    const id = Object.entries(attributes).find(([key]) => key.endsWith(":id"))?.[1];
    const part = parts.find((each) => each.id === id);
    if (part && part.type !== "worksheet") return;
    const content = part?.content;
    if (!content) throw new Error("a sheet is missing");
    sheets.push({
      name: attributes.name,
      hidden: /hidden/i.test(attributes.state),
      read: () => readSheet(content, shown, name),
    });
  });
  return sheets;
}
