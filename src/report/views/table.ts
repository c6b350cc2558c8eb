import { count } from "../../util/text.js";
import { button, type Child, fill, h } from "./dom.js";

export interface Column<Row> {
  title: string;
  cell(row: Row): Child;
  /** How the column is laid out. Default: text. */
  kind?: "text" | "number" | "gauge" | "shade";
  /** Makes the column sortable: text upwards first, and numbers downwards. */
  key?(row: Row): string | number;
  /** Left out where the table is narrow. */
  minor?: boolean;
}

export interface TableOptions<Row> {
  label: string;
  pageSize?: number;
  /** Hears of the row that the pointer or the keyboard is on, and then of none. */
  onPoint?(row: Row | undefined): void;
}

/** Only one page is ever in the document, so the number of rows costs nothing. */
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
    this.element = h("div.table", {}, h("div.scroll", {}, table), this.pager);
  }

  show(rows: readonly Row[]): this {
    const { key } = this.order?.column ?? {};
    const sign = this.order?.sign ?? 1;
    this.rows = key ? rows.toSorted((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b)))) : rows;
    this.first = 0;
    this.draw();
    return this;
  }

  draw(): void {
    const { rows, first, columns } = this;
    const { onPoint } = this.options;
    const page = rows.slice(first, first + this.pageSize);
    const pointing = (row: Row) => {
      const [enter, leave] = [() => onPoint?.(row), () => onPoint?.(undefined)];
      return onPoint && { tabindex: 0, onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave };
    };
    fill(
      this.body,
      page.map((row) =>
        h(
          "tr",
          pointing(row),
          columns.map((column) => h("td", { class: classOf(column) }, column.cell(row))),
        ),
      ),
      !page.length && h("tr", {}, h("td.empty", { colspan: columns.length }, "Nothing matches.")),
    );
    this.pager.hidden = rows.length <= this.pageSize;
    this.range.textContent = `${count(first + 1)}–${count(first + page.length)} of ${count(rows.length)}`;
    // A button that is truly disabled would drop the keyboard's focus.
    this.previous.setAttribute("aria-disabled", String(first === 0));
    this.next.setAttribute("aria-disabled", String(first + page.length >= rows.length));
  }

  private turn(pages: number): void {
    const first = this.first + pages * this.pageSize;
    if (first < 0 || first >= this.rows.length) return;
    this.first = first;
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

function classOf({ kind = "text", minor }: Column<never>): string {
  return `is-${kind}${minor ? " minor" : ""}`;
}

export function searchBox(label: string, onQuery: (query: string) => void): HTMLInputElement {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  input.addEventListener("input", () => onQuery(input.value));
  return input;
}

/** One pattern for each word of a query. */
export function patternsOf(query: string): RegExp[] {
  const words = query.match(/\S+/g) ?? [];
  return words.map((word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i"));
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
