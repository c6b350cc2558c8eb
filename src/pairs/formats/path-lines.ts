// How the lines of a taxonomy of paths are written, and how such a file is told from a table.

/** An id in front of a path: `7 - `, `7,`, `7<tab>` or `gid://shop/ap-2 : `. */
const ID = /^"?(?=[\w:/.-]*\d)[\w:/.-]+"?( +[-:] +|[\t,;|] *)/;
const HEADER = /^"?[\w ]{0,20}(id|code)"?[\t,;]"?[\w ]+"?$/i;
/** What separates a table's cells. A name may have a comma, if a space follows it. */
const CELL_BREAK = /[\t;|]|,(?! )/;
/** JSON, or a tag or an IRI in angle brackets. */
const MARKUP = /^\s*[<[{]|<[^\s<>]+>/;

export const isContent = (line: string): boolean => /^\s*[^\s#]/.test(line);

export interface PathStyle {
  hasIds: boolean;
  separator: RegExp;
}

/** Where separators have spaces around them, a `>` with none belongs to a name, as in `Age >65`. */
export function pathStyle(lines: string[]): PathStyle {
  const paths = lines.filter((line) => isContent(line) && /[>›»]/.test(line));
  const isSpaced = paths.some((line) => /\s[>›»]+\s/.test(line));
  return {
    hasIds: paths.every((line) => ID.test(line.trim())),
    separator: isSpaced ? /(?<=\s|^)[>›»]{1,2}(?=\s|$)/ : /(?<![-=])[>›»]{1,2}/,
  };
}

/** The names on a line, from the root down, or undefined if the line has other cells. */
export function splitPath(line: string, { hasIds, separator }: PathStyle): string[] | undefined {
  const cell = (hasIds ? line.trim().replace(ID, "") : line).trim();
  const quoted = /^"((?:[^"]|"")*)"$/.exec(cell)?.[1].replaceAll('""', '"');
  if (quoted === undefined && CELL_BREAK.test(cell)) return undefined;
  return (quoted ?? cell).split(separator).map((name) => name.trim());
}

export const isHeader = (line: string): boolean => HEADER.test(line.trim());

/** Paths share their roots, and unlike the rows `a > b` of a table they differ in length or go deeper. */
export function isTaxonomy(sample: string[]): boolean {
  const lines = sample.filter((line) => line.length < 1 << 12 && isContent(line) && !isHeader(line));
  const style = pathStyle(lines);
  const paths = lines.map((line) => splitPath(line, style));
  if (!paths.every((path) => path !== undefined) || lines.some((line) => MARKUP.test(line))) return false;
  const nested = paths.filter((path) => path.length > 1);
  const roots = new Set(nested.map(([root]) => root));
  const isRootListed = paths.some((path) => path.length === 1 && roots.has(path[0]));
  return isRootListed || (nested.some((path) => path.length > 2) && nested.length >= paths.length / 2);
}
