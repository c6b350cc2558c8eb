export type Cell = string | number | undefined;

/** A number that is not whole is shown with three decimals. */
export function markdownTable(header: Cell[], rows: Cell[][]): string {
  const show = (cell: Cell = ""): string =>
    typeof cell === "number" && !Number.isInteger(cell) ? cell.toFixed(3) : String(cell).replaceAll("|", "\\|");
  return [header, header.map(() => "---"), ...rows].map((row) => `| ${row.map(show).join(" | ")} |\n`).join("");
}
