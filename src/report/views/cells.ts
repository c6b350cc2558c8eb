// A matrix beside the pairs of its chosen cell.
import { count } from "../../util/text.js";
import type { PairColumns } from "../data/pairs.js";
import { type Child, fill, h } from "./dom.js";
import { Matrix, type MatrixCell, type MatrixOptions } from "./matrix.js";
import { pairColumn } from "./pairs.js";
import { type Column, Table } from "./table.js";

export interface CellsOptions extends Omit<MatrixOptions, "onSelect"> {
  pairsOf(cell: MatrixCell): number[];
  pairs: PairColumns;
  /** Stands beside each pair. */
  score: Column<number>;
  heading(cell: MatrixCell): Child;
  /** The cell that is chosen at first. */
  first: MatrixCell;
}

export function matrixWithPairs(options: CellsOptions): { element: HTMLElement; matrix: Matrix } {
  const { pairsOf, pairs, score, heading, first } = options;
  const table = new Table([pairColumn(pairs), score], {
    label: "Pairs in the cell",
    pageSize: pairs.sentences ? 5 : Math.max(8, Math.min(16, options.rows.length + 1)),
  });
  const caption = h("div.caption", { role: "status" });
  const onSelect = (cell: MatrixCell): void => {
    fill(caption, h("h3", {}, heading(cell)), h("p.aside", {}, count(cell.count, "pair")));
    table.show(pairsOf(cell));
  };
  const matrix = new Matrix({ ...options, onSelect });
  matrix.select(first);
  return {
    element: h(
      options.columns.length > 4 ? "div.cells" : "div.cells.few",
      {},
      h("div", {}, matrix.element, matrix.hint),
      h("div.cell-pairs", {}, caption, table.element),
    ),
    matrix,
  };
}
