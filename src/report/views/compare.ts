import type { Averages } from "../../metrics/classes.js";
import type { CompareRow } from "../../tasks/compare.js";
import { count } from "../../util/text.js";
import type { CompareData } from "../data/compare.js";
import { capital, namedBaselines, percent, scoreName } from "../wording.js";
import { type Child, fill, h, stack, toggle } from "./dom.js";
import { decimal, figures, gauge, panel, term } from "./parts.js";
import { type Column, namedTable, Table } from "./table.js";

const titleOf = (name: string): string => capital(scoreName(name));
const scoreOf = (row: CompareRow | undefined, name: string) => row?.[name] as number | undefined;
const show = (name: string, value: number | undefined): string => decimal(value, name === "classesFound" ? 0 : 3);
const placeOf = (row: CompareRow, axes: string[]): string[] =>
  axes.map((axis) => (axis === "k" && row.k ? `k = ${row.k}` : String(row[axis] ?? "–")));

/** The rows that have this score, the best first. */
function ranking({ rows }: CompareData, name: string): CompareRow[] {
  const sign = name === "largestShare" ? 1 : -1;
  return rows.filter((row) => row[name] !== undefined).sort((a, b) => sign * (Number(a[name]) - Number(b[name])));
}

function headline(data: CompareData): HTMLElement {
  return figures(
    data.scoreNames.slice(0, 4).map((name) => {
      const [best] = ranking(data, name);
      return best && [`Best ${scoreName(name)}`, show(name, scoreOf(best, name)), placeOf(best, data.axes).join(" · ")];
    }),
  );
}

/** One score, with the sources across as in the papers' tables, or with one source its last axis. */
function grid(data: CompareData, name: string): Child {
  const { axes, rows, sources, baselines } = data;
  const across = sources.length > 1 ? axes[0] : axes[axes.length - 1];
  const down = axes.filter((axis) => axis !== across && axis !== axes[0]);
  const keyOf = (row: CompareRow, some: string[]): string => placeOf(row, some).join("\t");
  const distinct = (some: string[]): CompareRow[] => [...new Map(rows.map((row) => [keyOf(row, some), row])).values()];
  const ranked = ranking(data, name).map((row) => Number(row[name]));
  const [best, worst] = [ranked[0], ranked[ranked.length - 1]];
  const shaded = (row: CompareRow | undefined): Child => {
    const value = scoreOf(row, name);
    if (value === undefined) return h("span.shade", { title: row?.note }, "–");
    const strength = percent(0.04 + 0.46 * (best === worst ? 1 : (value - worst) / (best - worst)));
    return h(value === best ? "strong.shade" : "span.shade", { style: { "--strength": strength } }, show(name, value));
  };
  const columns: Column<CompareRow>[] = [
    ...down.map(
      (axis): Column<CompareRow> => ({ title: titleOf(axis), cell: (row) => term(String(row[axis] ?? "–")) }),
    ),
    ...distinct([across])
      .filter((row) => row[across] !== undefined)
      .map(
        (column): Column<CompareRow> => ({
          title: keyOf(column, [across]),
          kind: "shade",
          cell: (line) =>
            shaded(rows.find((row) => row[across] === column[across] && keyOf(row, down) === keyOf(line, down))),
        }),
      ),
  ];
  const toBeat =
    baselines && namedBaselines(baselines).map(([title, own]) => `${title} ${decimal(own[name as keyof Averages])}`);
  return [
    new Table(columns, { label: titleOf(name), pageSize: 50 }).show(distinct(down)).element,
    toBeat && h("p.aside.footnote", {}, `To beat, with no vectors: ${toBeat.join(", ")}.`),
  ];
}

function gridPanel(data: CompareData): Child {
  const holder = h("div", {}, grid(data, data.scoreNames[0]));
  const titles = data.scoreNames.map(titleOf);
  const choose = (title: string): void => fill(holder, grid(data, data.scoreNames[titles.indexOf(title)]));
  return panel(
    "Grid",
    "One score at a time. A stronger shade is better, and the best is framed.",
    h("div.controls", {}, toggle("Score", titles, choose)),
    holder,
  );
}

function allScoresPanel({ axes, scoreNames, rows }: CompareData): Child {
  const columns: Column<CompareRow>[] = [
    ...axes.map(
      (axis): Column<CompareRow> => ({
        title: titleOf(axis),
        key: (row) => row[axis] ?? "",
        cell: (row) => term(String(row[axis] ?? "–")),
      }),
    ),
    ...[...scoreNames, "seconds"].map(
      (name): Column<CompareRow> => ({
        title: titleOf(name),
        kind: "number",
        key: (row) => row[name] ?? -1,
        cell: (row) => show(name, scoreOf(row, name)),
      }),
    ),
  ];
  return panel(
    "All scores",
    "Choose a heading to sort by it.",
    namedTable(rows, columns, "Methods", (row) => placeOf(row, axes).join(" ")),
  );
}

function sourcesPanel({ sources }: CompareData): Child {
  const columns: Column<(typeof sources)[number]>[] = [
    { title: "Vectors", cell: ({ name }) => term(name) },
    { title: "Dimensions", kind: "number", cell: ({ dimensions }) => count(dimensions) },
    { title: "Pairs covered", kind: "number", cell: ({ pairs }) => count(pairs) },
    { title: "Terms found", kind: "gauge", cell: ({ termShare }) => gauge(percent(termShare), termShare) },
  ];
  return panel(
    "Vectors",
    "Only the pairs that every source covers were scored.",
    new Table(columns, { label: "Vectors" }).show(sources).element,
  );
}

export function compareView(data: CompareData): HTMLElement {
  return stack(
    () => [headline(data), gridPanel(data)],
    () => [allScoresPanel(data), sourcesPanel(data)],
  );
}
