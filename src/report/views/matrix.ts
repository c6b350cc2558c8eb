// A matrix of counts, such as a confusion matrix. Only what is in sight is drawn, so it may have any size.
import { count } from "../../util/text.js";
import { percent } from "../wording.js";
import { fill, h, onWidth, setStyles } from "./dom.js";
import { clipped, elided } from "./parts.js";

export interface MatrixCell {
  row: number;
  column: number;
  count: number;
}

export interface MatrixOptions {
  rowTitle: string;
  columnTitle: string;
  rows: readonly string[];
  columns: readonly string[];
  /** Those that are not empty. */
  cells: readonly MatrixCell[];
  /** Whether each label starts with its number. */
  numbered?: boolean;
  colour(cell: MatrixCell): string;
  onSelect(cell: MatrixCell): void;
}

const CHARACTER = 7;
const LINE = 14;
const TALLEST = 660;
const STEPS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const longest = (names: readonly string[]): number =>
  CHARACTER * names.reduce((most, name) => Math.max(most, name.length), 0);
const brief = (n: number): string => (n < 10_000 ? String(n) : `${Math.round(n / 1000)}k`);

export class Matrix {
  readonly element: HTMLElement;
  /** To go below the matrix, since some systems show no scroll bars. */
  readonly hint = h("p.aside.footnote.controls", { hidden: true });
  private readonly top = h("div.matrix-top");
  private readonly side = h("div.matrix-side");
  private readonly field = h("div.matrix-field");
  /** Each row's cells, from left to right. */
  private readonly lines: MatrixCell[][];
  private readonly totals: number[];
  /** The share of its row at which a cell has the full colour. */
  private readonly fullShare: number;
  private selected?: MatrixCell;
  private cellWidth = 32;
  private cellHeight = 32;
  /** The characters that fit in a row's label. */
  private labelRoom = 20;

  constructor(private readonly options: MatrixOptions) {
    const { rows, cells, rowTitle, columnTitle } = options;
    this.lines = rows.map(() => []);
    for (const cell of cells.toSorted((a, b) => a.column - b.column)) this.lines[cell.row].push(cell);
    this.totals = this.lines.map((line) => line.reduce((total, cell) => total + cell.count, 0));
    this.fullShare = cells.reduce((most, cell) => Math.max(most, cell.count / this.totals[cell.row]), 0);
    this.element = h(
      "div.matrix",
      {
        tabindex: 0,
        role: "application",
        "aria-label": `${rowTitle} against ${columnTitle.toLowerCase()}. The arrow keys choose a cell.`,
        style: { "max-height": TALLEST },
        onscroll: () => this.draw(),
        onkeydown: (event: KeyboardEvent) => this.step(event),
      },
      h("div.matrix-corner", {}, h("span", {}, `${columnTitle} →`), h("span", {}, `${rowTitle} ↓`)),
      this.top,
      this.side,
      this.field,
    );
    this.hint.append(
      `Scroll for all ${count(rows.length, "row")} and ${count(options.columns.length, "column")}.`,
      this.rowFinder(),
    );
    onWidth(this.element, (width) => this.layOut(width));
  }

  /** Marks a cell, and scrolls the matrix, but not the page, to it. */
  select(cell: MatrixCell): void {
    this.selected = cell;
    this.reveal();
    this.draw();
    this.options.onSelect(cell);
  }

  /** A list of the rows, each of which leads to its largest cell. */
  private rowFinder(): HTMLElement {
    const { rows } = this.options;
    const choices = [...rows.keys()].filter((row) => this.totals[row]).sort((a, b) => (rows[a] < rows[b] ? -1 : 1));
    const list = h("select", { "aria-label": "Go to a row" }, h("option", { hidden: true }, "Go to a row…"));
    for (const row of choices) list.append(h("option", { value: row }, rows[row]));
    list.onchange = () => this.select(this.lines[Number(list.value)].reduce((a, b) => (b.count > a.count ? b : a)));
    return list;
  }

  private reveal(): void {
    const { element, selected, cellWidth, cellHeight } = this;
    if (!selected || !element.style.gridTemplateRows) return;
    const within = (scroll: number, start: number, size: number, room: number): number =>
      start < scroll || start + size > scroll + room ? start - (room - size) / 2 : scroll;
    const [width, height] = [element.clientWidth - this.side.offsetWidth, element.clientHeight - this.top.offsetHeight];
    element.scrollLeft = within(element.scrollLeft, selected.column * cellWidth, cellWidth, width);
    element.scrollTop = within(element.scrollTop, selected.row * cellHeight, cellHeight, height);
  }

  private layOut(width: number): void {
    const { rows, columns } = this.options;
    const number = this.options.numbered ? 26 : 0;
    const side = Math.max(96, Math.min(longest(rows) + number + 16, 0.42 * width));
    const lines = longest(rows) > 2 * (side - number) ? 3 : 2;
    this.labelRoom = lines * Math.floor((side - number - 10) / CHARACTER);
    this.cellHeight = lines * LINE + 4;
    const label = Math.min(longest(columns) + number, 170);
    const narrowest = this.totals.some((total) => total > 999) ? 37 : 29;
    const fitted = (room: number): number => Math.floor(Math.max(narrowest, Math.min(96, room / columns.length)));
    const slanted = label + 6 > fitted(width - side);
    // Slanted labels lean out to the right of the last column.
    const overhang = slanted ? 0.5 * label : 0;
    this.cellWidth = fitted(width - side - overhang);
    this.element.classList.toggle("slanted", slanted);
    setStyles(this.element, {
      "--column": this.cellWidth,
      "--row": this.cellHeight,
      "--lines": String(lines),
      "--label": label + 8,
      "grid-template-columns": `${side}px ${columns.length * this.cellWidth + overhang}px`,
      "grid-template-rows": `${slanted ? 0.87 * label + 26 : 40}px ${rows.length * this.cellHeight}px`,
    });
    setStyles(this.field, { width: columns.length * this.cellWidth });
    this.hint.hidden = side + columns.length * this.cellWidth <= width && rows.length * this.cellHeight < TALLEST - 180;
    this.reveal();
    this.draw();
  }

  private draw(): void {
    const { rows, columns, numbered } = this.options;
    const { cellWidth, cellHeight, selected } = this;
    const { scrollLeft, scrollTop, clientWidth } = this.element;
    const inSight = (scroll: number, room: number, size: number, length: number): number[] => {
      const first = Math.max(0, Math.floor(scroll / size) - 3);
      return Array.from({ length: Math.min(length - first, Math.ceil(room / size) + 4) }, (_, i) => first + i);
    };
    const down = inSight(scrollTop, TALLEST, cellHeight, rows.length);
    const across = inSight(scrollLeft, clientWidth, cellWidth, columns.length);
    const label = (name: HTMLElement, i: number, current: number | undefined, style: Record<string, number>) =>
      h("div", { class: i === current ? "current" : undefined, style }, numbered && h("b", {}, String(i + 1)), name);
    fill(
      this.top,
      across.map((i) => label(clipped(columns[i]), i, selected?.column, { left: i * cellWidth })),
    );
    fill(
      this.side,
      down.map((i) => label(elided(rows[i], this.labelRoom), i, selected?.row, { top: i * cellHeight })),
    );
    const cells = down
      .flatMap((i) => this.lines[i])
      .filter(({ column }) => column >= across[0] && column < across[0] + across.length);
    fill(
      this.field,
      cells.map((cell) => this.drawCell(cell)),
    );
  }

  private drawCell(cell: MatrixCell): HTMLElement {
    const { rows, columns, colour } = this.options;
    const share = cell.count / this.totals[cell.row];
    // The power keeps small shares visible.
    const strength = 0.06 + 0.94 * (share / this.fullShare) ** 0.7;
    return h(
      "span",
      {
        class: `cell${strength > 0.7 ? " strong" : ""}${cell === this.selected ? " current" : ""}`,
        title: `${rows[cell.row]} → ${columns[cell.column]}: ${count(cell.count, "pair")}, ${percent(share)} of the row`,
        style: {
          left: cell.column * this.cellWidth,
          top: cell.row * this.cellHeight,
          "--colour": colour(cell),
          "--strength": percent(strength),
        },
        onclick: () => this.select(cell),
      },
      brief(cell.count),
    );
  }

  /** Moves to the next cell that is not empty. */
  private step(event: KeyboardEvent): void {
    if (!Object.hasOwn(STEPS, event.key)) return;
    event.preventDefault();
    const [down, right] = STEPS[event.key];
    const from = this.selected ?? this.options.cells[0];
    let row = from.row + down;
    while (this.lines[row]?.length === 0) row += down;
    const line = this.lines[row] ?? [];
    const gap = ({ column }: MatrixCell): number => Math.abs(column - from.column);
    const to = right ? line[line.indexOf(from) + right] : line.toSorted((a, b) => gap(a) - gap(b))[0];
    if (to) this.select(to);
  }
}
