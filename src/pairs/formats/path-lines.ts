// How the lines of a taxonomy of paths are written, and how such a file is told from a table.

/** An id in front of a path: `7 - `, `7,`, `7<tab>` or `gid://shop/ap : `. */
const ID = /^"?(?=[\w.-]*[\d:])[\w:/.-]+"?(\s+[-–—:]\s+|[\t,;|]\s*)/;
const HEADER = /^"?[\w ]{0,20}(id|code)"?[\t,;]"?[\w ]+"?$/i;
/** What separates a table's cells. A name may have a comma, if a space follows it. */
const CELL_BREAK = /^(?!"[^"]*"$).*([\t;|]|,\S)/;
/** JSON, or a tag or an IRI in angle brackets. */
const MARKUP = /^[<[{]|<[^\s<>]+>/;

export const isPath = (line: string): boolean => /^[^#]/.test(line) && !HEADER.test(line);

/** Reads trimmed lines in the style of the sample. `split` gives the names from the root down. */
export function pathReader(sample: string[]) {
  const paths = sample.map((line) => line.trim()).filter((line) => isPath(line) && /[>›»]/.test(line));
  const hasIds = new Set(paths.flatMap((line) => ID.exec(line)?.[0] ?? [])).size > paths.length / 2;
  // Where separators have spaces around them, a `>` with none belongs to a name, as in `Age >65`.
  const isSpaced = paths.some((line) => /\s[>›»]+\s/.test(line));
  const separator = isSpaced ? /(?<=\s|^)[>›»]{1,2}(?=\s|$)/ : /(?<![-=])[>›»]{1,2}/;
  const withoutId = (line: string): string => (hasIds ? line.replace(ID, "") : line);
  function split(line: string): string[] {
    const cell = withoutId(line).replace(/^"((?:[^"]|"")*)"$/, (_, quoted) => quoted.replaceAll('""', '"'));
    return cell.split(separator).map((name) => name.replace(/\s+/g, " ").trim());
  }
  return { split, hasCells: (line: string): boolean => CELL_BREAK.test(withoutId(line)) };
}

/** Unlike a table's rows `a > b`, paths go deeper or have a line for their root. */
export function isTaxonomy(sample: string[]): boolean {
  const lines = sample.map((line) => line.slice(0, 1 << 12).trim()).filter(isPath);
  const { split, hasCells } = pathReader(lines);
  if (lines.some((line) => MARKUP.test(line)) || lines.filter(hasCells).length >= lines.length / 2) return false;
  const paths = lines.map(split);
  const nested = paths.filter((path) => path.length > 1);
  const roots = new Set(nested.map(([root]) => root));
  const isRootListed = paths.some((path) => path.length === 1 && roots.has(path[0]));
  const isDeep = nested.some((path) => path.length > 2) && nested.length >= paths.length / 2;
  return (isRootListed || isDeep) && !hasCells(lines[0]);
}
