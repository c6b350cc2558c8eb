import { count } from "../../util/text.js";
import { button, type Child, fill, h, onWidth } from "./dom.js";
import { patternsOf } from "./search.js";

export interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** How the column is laid out. Default: text. */
  kind?: "text" | "number" | "gauge" | "shade" | "choice";
  /** Makes the column sortable: text upwards first, and numbers downwards. */
  key?(row: Row): string | number;
}

export interface TableOptions<Row> {
  label: string;
  pageSize?: number;
  /** Hears of the row that the pointer or the keyboard is on, and then of none. */
  onPoint?(row: Row | undefined): void;
  /** What each key does to the row that has the focus. The result is the number of rows to move on by. */
  keys?: Record<string, (row: Row) => number>;
  /** What stands below a row, across all columns. */
  detail?(row: Row): Child;
}

const MOVES: Record<string, (row: unknown) => number> = { ArrowUp: () => -1, ArrowDown: () => 1 };

/** The width in characters below which a text is not squeezed: it is to have a few lines, and not a word to each. */
const leastWidth = (text: string): number => Math.min(0.9 * text.length, 2.6 * Math.sqrt(text.length), 24);

/**
 * Only one page is ever in the document, so the number of rows costs nothing.
 * Cells wrap. Where the columns still do not fit, each row becomes a block of labelled values.
 */
export class Table<Row> {
  readonly element: HTMLElement;
  private readonly body = h("tbody");
  private readonly headers: HTMLElement[];
  private readonly range = h("span", { "aria-live": "polite" });
  private readonly previous = button("‹", () => this.turn(-1), { "aria-label": "Previous page" });
  private readonly next = button("›", () => this.turn(1), { "aria-label": "Next page" });
  private readonly pager = h("div.pager", {}, this.range, this.previous, this.next);
  private readonly pageSize: number;
  private rows: readonly Row[] = [];
  private first = 0;
  private lines: HTMLElement[] = [];
  /** The row of the page that Tab leads to. */
  private current = 0;
  private empty = "";
  private order?: { column: Column<Row>; sign: number };

  constructor(
    private readonly columns: Column<Row>[],
    private readonly options: TableOptions<Row>,
  ) {
    this.pageSize = options.pageSize ?? 12;
    this.headers = columns.map((column) =>
      h(
        "th",
        { scope: "col", class: classOf(column) },
        column.key ? button(column.title, () => this.sortBy(column)) : column.title,
      ),
    );
    const table = h("table", { "aria-label": options.label }, h("thead", {}, h("tr", {}, this.headers)), this.body);
    this.element = h("div.table", {}, table, this.pager);
    onWidth(this.element, () => {
      this.element.classList.remove("stacked");
      this.fit();
    });
  }

  show(rows: readonly Row[], empty = "Nothing matches."): this {
    const { key } = this.order?.column ?? {};
    const sign = this.order?.sign ?? 1;
    this.rows = key ? rows.toSorted((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b)))) : rows;
    this.first = this.current = 0;
    this.empty = empty;
    this.draw();
    return this;
  }

  /** The keyboard's focus stays on its row. */
  draw(): void {
    const { rows, first } = this;
    const colspan = this.columns.length;
    const page = rows.slice(first, first + this.pageSize);
    const hadFocus = this.body.contains(document.activeElement);
    this.lines = page.map((row, i) => this.drawRow(row, i));
    const details = page.map((row) => this.options.detail?.(row));
    fill(
      this.body,
      this.lines.map((line, i) => [line, details[i] && h("tr.detail", {}, h("td", { colspan }, details[i]))]),
      !page.length && h("tr", {}, h("td.empty", { colspan }, this.empty)),
    );
    this.fit();
    if (hadFocus) this.lines[this.current]?.focus({ preventScroll: true });
    this.pager.hidden = rows.length <= this.pageSize;
    this.range.textContent = `${count(first + 1)}–${count(first + page.length)} of ${count(rows.length)}`;
    // A button that is truly disabled would drop the keyboard's focus.
    this.previous.setAttribute("aria-disabled", String(first === 0));
    this.next.setAttribute("aria-disabled", String(first + page.length >= rows.length));
  }

  private drawRow(row: Row, index: number): HTMLElement {
    const { onPoint, keys } = this.options;
    const cells = this.columns.map((column) => {
      const cell = h("td", { class: classOf(column), "data-title": column.title }, column.cell(row));
      if (!column.kind) cell.style.setProperty("--least", `${leastWidth(cell.textContent)}ch`);
      return cell;
    });
    if (!onPoint && !keys) return h("tr", {}, cells);
    const [onpointerenter, leave] = [() => onPoint?.(row), () => onPoint?.(undefined)];
    const onfocusin = (): void => {
      this.current = index;
      for (const [i, line] of this.lines.entries()) line.tabIndex = i === index ? 0 : -1;
      onPoint?.(row);
    };
    const onkeydown = (event: KeyboardEvent): void => {
      const action = { ...MOVES, ...keys }[event.key.length > 1 ? event.key : event.key.toLowerCase()];
      if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      // A key that is held down should not decide on rows that nobody has read.
      if (event.repeat && !(event.key in MOVES)) return;
      this.focusRow(this.first + index + action(row));
    };
    const tabindex = index === this.current ? 0 : -1;
    return h("tr", { tabindex, onpointerenter, onpointerleave: leave, onfocusin, onblur: leave, onkeydown }, cells);
  }

  private focusRow(place: number): void {
    const row = Math.max(0, Math.min(this.rows.length - 1, place));
    this.turn(Math.floor((row - this.first) / this.pageSize));
    this.lines[row - this.first].focus();
    this.lines[row - this.first].scrollIntoView({ block: "nearest" });
  }

  /** A table that has been stacked stays so at this width, and does not change its shape from page to page. */
  private fit(): void {
    if (this.body.offsetWidth > this.element.clientWidth + 1) this.element.classList.add("stacked");
  }

  private turn(pages: number): void {
    const first = this.first + pages * this.pageSize;
    if (!pages || first < 0 || first >= this.rows.length) return;
    [this.first, this.current] = [first, 0];
    this.draw();
  }

  private sortBy(column: Column<Row>): void {
    const sign = this.order?.column === column ? -this.order.sign : column.kind ? -1 : 1;
    this.order = { column, sign };
    this.headers.forEach((header, i) => {
      header.ariaSort = this.columns[i] !== column ? null : sign > 0 ? "ascending" : "descending";
    });
    this.show(this.rows);
  }
}

const classOf = ({ kind = "text" }: Column<never>): string => `is-${kind}`;

export function searchBox(label: string, onQuery: (query: string) => void): HTMLInputElement {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  input.addEventListener("input", () => onQuery(input.value));
  return input;
}

/** A table of named rows, with a search box if it has more than one page. */
export function namedTable<Row>(
  rows: Row[],
  columns: Column<Row>[],
  label: string,
  nameOf: (row: Row) => string,
): Child {
  const pageSize = 15;
  const table = new Table(columns, { label, pageSize }).show(rows);
  const search = (query: string): void => {
    const patterns = patternsOf(query);
    table.show(rows.filter((row) => patterns.every((pattern) => pattern.test(nameOf(row)))));
  };
  return [
    rows.length > pageSize && h("div.controls", {}, searchBox(`Search ${label.toLowerCase()}`, search)),
    table.element,
  ];
}
