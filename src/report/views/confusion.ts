import { count } from "../../util/text.js";
import type { TestData } from "../data/classifier.js";
import { indexer } from "../data/pairs.js";
import { matrixWithPairs } from "./cells.js";
import { button, type Child, h } from "./dom.js";
import type { MatrixCell } from "./matrix.js";
import { decimal, legend, pair, panel, term } from "./parts.js";
import { findPairs } from "./search.js";

const MISTAKES = 6;
/** Longer names may be cut to the same text, so the rows and columns get numbers. */
const LONG_NAME = 24;

/** Stated relations down and predicted ones across, as in Antonov and Buscaldi's figures. */
export function confusionPanel({ scores, pairs, cells: cellOf, probability }: TestData): Child {
  const rows = scores.relations.map(({ relation }) => relation);
  const columns = scores.unanswered ? [...rows, "(no answer)"] : rows;
  const indexOf = indexer(rows);
  const cells = scores.confusion.map(
    ({ relation, predicted, count }): MatrixCell => ({
      row: indexOf(relation),
      column: predicted === undefined ? rows.length : indexOf(predicted),
      count,
    }),
  );
  const mistakes = cells.filter(({ row, column }) => row !== column && column < rows.length);
  const { element, matrix } = matrixWithPairs({
    rowTitle: "Stated",
    columnTitle: "Predicted",
    rows,
    columns,
    cells,
    numbered: rows.some(({ length }) => length > LONG_NAME),
    first: mistakes[0] ?? cells[0],
    colour: ({ row, column }) => (row === column ? "var(--right)" : "var(--wrong)"),
    heading: ({ row, column }) => {
      if (column === rows.length) return [term(rows[row]), ", with no answer"];
      return row === column
        ? [term(rows[row]), ", answered rightly"]
        : [term(rows[row]), " taken for ", term(rows[column])];
    },
    pairsOf: (cell) => {
      const index = cells.indexOf(cell);
      return findPairs(pairs, "", { filter: (row) => cellOf[row] === index });
    },
    pairs,
    score: {
      title: "Probability",
      kind: "number",
      cell: (row) => decimal(probability[row] < 0 ? undefined : probability[row]),
    },
  });
  const shortcut = (cell: MatrixCell) =>
    button([pair(rows[cell.row], columns[cell.column]), h("b", {}, count(cell.count))], () => matrix.select(cell));
  return panel(
    "Confusion matrix",
    "What the test pairs of each relation were taken for, shaded by their share of the row. Choose a cell to see its pairs.",
    legend([
      ["var(--right)", "Right"],
      ["var(--wrong)", "Wrong"],
    ]),
    element,
    mistakes.length > 2 &&
      h("div.shortcuts", {}, h("h3", {}, "Commonest mistakes"), mistakes.slice(0, MISTAKES).map(shortcut)),
  );
}
