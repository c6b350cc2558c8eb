// The map and the list of the clustered pairs. Both show the same choice of pairs.
import { count } from "../../util/text.js";
import type { ClusterData, CutData } from "../data/cluster.js";
import { button, type Child, fill, h, toggle } from "./dom.js";
import { type Landmark, PairMap } from "./map.js";
import { leftOutNotes, pairColumn, rowPair, rowSentence } from "./pairs.js";
import { colourOf, decimal, legend, panel, swatch, term } from "./parts.js";
import { findPairs, type PairFilter } from "./search.js";
import { type Column, searchBox, Table } from "./table.js";

const LANDMARKS = 40;
const GRID = 6;

export function clusterName({ names }: CutData, cluster: number): string {
  return names[cluster] || String(cluster + 1);
}

export function clusterTitle({ names }: CutData, cluster: number): string {
  return names[cluster] || `Cluster ${cluster + 1}`;
}

/** Shows only some pairs on the map and in the list, under a description of them. */
export type Choose = (description: string, filter: PairFilter) => void;

/** For each of the first groups, the pair nearest the middle of those in its fullest square of the map. */
function centresOf(groups: number[], { x, y }: ClusterData): number[] {
  const squares = Array.from({ length: LANDMARKS }, () => new Map<number, number[]>());
  groups.forEach((group, row) => {
    const square = Math.round(x[row] * GRID) * (GRID + 1) + Math.round(y[row] * GRID);
    if (!squares[group]?.get(square)?.push(row)) squares[group]?.set(square, [row]);
  });
  return squares
    .filter(({ size }) => size)
    .map((own) => {
      const rows = [...own.values()].reduce((a, b) => (b.length > a.length ? b : a));
      const [left, top] = [x, y].map((axis) => rows.reduce((sum, row) => sum + axis[row], 0) / rows.length);
      const distance = (row: number): number => (x[row] - left) ** 2 + (y[row] - top) ** 2;
      return rows.reduce((a, b) => (distance(b) < distance(a) ? b : a));
    });
}

export class Explorer {
  readonly element: HTMLElement;
  private readonly map = new PairMap();
  private readonly table: Table<number>;
  private readonly status = h("div.status", { role: "status" });
  private readonly search = searchBox("Search pairs", () => this.draw());
  private readonly notes = h("div.notes");
  private readonly legend = h("div.map-legend");
  private choice?: { description: string; filter: PairFilter };
  private byRelation = false;
  private chosen?: number[];
  /** For each cluster or relation, the pair that bears its label. */
  private centres: number[] = [];

  constructor(private readonly data: ClusterData) {
    const { pairs } = data;
    const labelled = pairs.relations.length > 0;
    const setAside = new Set(data.setAside);
    const columns: Column<number>[] = [
      pairColumn(pairs),
      {
        title: "Cluster",
        cell: (row) => (setAside.has(row) ? "set aside" : this.groupName(false, data.cut.labels[row])),
      },
      { title: "Fit", kind: "number", cell: (row) => decimal(data.cut.fit[row], 2) },
      ...(labelled ? [{ title: "Relation", cell: (row: number) => this.groupName(true, pairs.stated[row]) }] : []),
    ];
    this.table = new Table(columns, {
      label: "Pairs",
      pageSize: pairs.sentences ? 6 : 13,
      onPoint: (row) => this.map.point(row),
    });
    const colourBy = toggle("Colour of the dots", ["By cluster", "By relation"], (choice) => {
      this.byRelation = choice === "By relation";
      this.recolour();
    });
    this.element = panel(
      "Map",
      "Each dot is a pair, near the pairs whose terms are related in a like way. Distances between groups say little.",
      h("div.controls", {}, this.search, labelled && colourBy, this.map.buttons, this.status),
      this.notes,
      h("div.explorer", {}, h("div", {}, this.map.element, this.legend), this.table.element),
    );
    this.reset();
  }

  /** Starts again from the data's cut. */
  reset(): void {
    this.choice = undefined;
    this.centres = centresOf(this.groups, this.data);
    this.draw();
  }

  readonly choose: Choose = (description, filter) => {
    this.choice = { description, filter };
    this.search.value = "";
    this.draw();
    this.element.scrollIntoView();
    this.status.querySelector("button")?.focus({ preventScroll: true });
  };

  /** Shows new names or colours, and keeps the choice of pairs. */
  recolour(): void {
    this.centres = centresOf(this.groups, this.data);
    const { relations } = this.data.pairs;
    fill(this.legend, this.byRelation && legend(relations.map((relation, i) => [colourOf(i), term(relation)])));
    this.table.draw();
    this.drawMap();
  }

  private get groups(): number[] {
    return this.byRelation ? this.data.pairs.stated : this.data.cut.labels;
  }

  /** A cluster or a relation, with its colour if the map shows that. */
  private groupName(isRelation: boolean, group: number, naming = clusterName): Child {
    if (group < 0) return false;
    const name = term(isRelation ? this.data.pairs.relations[group] : naming(this.data.cut, group));
    return isRelation === this.byRelation ? swatch(colourOf(group), name) : name;
  }

  private draw(): void {
    const { pairs, cut } = this.data;
    const { choice } = this;
    const query = this.search.value.trim();
    const titles = cut.clusters.map(({ name }, i) => [name, `Cluster ${i + 1}`]);
    const scope = { filter: choice?.filter, order: cut.order, clusters: { of: cut.labels, names: cut.names, titles } };
    this.chosen = choice || query ? findPairs(pairs, query, scope) : undefined;
    fill(this.notes, leftOutNotes(this.data.leftOut, query));
    this.table.show(this.chosen ?? cut.order, choice && `Nothing matches in ${choice.description}.`);
    const clear = (): void => {
      this.choice = undefined;
      this.draw();
      this.search.focus();
    };
    fill(
      this.status,
      choice &&
        button(term(choice.description), clear, {
          class: "chip",
          "aria-label": `${choice.description}: show all pairs again`,
        }),
      `${this.chosen ? `${count(this.chosen.length)} of ` : ""}${count(cut.order.length, "pair")}`,
    );
    this.drawMap();
  }

  private drawMap(): void {
    const { x, y, cut, pairs } = this.data;
    const { groups, chosen } = this;
    const name = (group: number): string => (this.byRelation ? pairs.relations[group] : clusterName(cut, group));
    // Labels of other groups would hide the few dots that were asked for.
    const centres = this.centres.filter((row) => !chosen || chosen.includes(row));
    const landmarks = centres.map((row): Landmark => ({ row, text: name(groups[row]), colour: colourOf(groups[row]) }));
    const describe = (row: number) => [
      h("strong", {}, rowPair(pairs, row)),
      this.groupName(false, cut.labels[row], clusterTitle),
      this.groupName(true, pairs.stated[row]),
      rowSentence(pairs, row),
    ];
    this.map.show({ x, y, colour: (row) => colourOf(groups[row]), describe, landmarks, chosen });
  }
}
