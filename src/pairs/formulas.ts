// A spreadsheet runs a cell that starts as a formula does. An apostrophe in front keeps it text, and reading removes it.

const SIGN = /^'*\s*[=+\-@]/;
/** A suffix, a number or a handle computes nothing, and programs that read TSV need it as it is. */
const HARMLESS = /^'*\s*([+-]+[\p{L}\p{M} -]*|[+-][\d.,]+(e[+-]?\d+)?%?|@[\p{L}\p{M}\p{N}_]*)$/iu;

/** A cell that has apostrophes before its sign gets one more, so that reading can take one away. */
export function needsGuard(cell: string, csv: boolean): boolean {
  return SIGN.test(cell) && (csv || !HARMLESS.test(cell));
}

export function withoutGuard(cell: string, csv: boolean): string {
  return cell[0] === "'" && needsGuard(cell, csv) ? cell.slice(1).trim() : cell;
}
