import Table from "cli-table3";

/** When the code began to run: this module is the first that the CLI loads. */
export const startTime: number = performance.now();

/** Spells out the characters that a terminal would act on, so that users' text stays text. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export type Paint = Record<"bold" | "dim" | "red" | "yellow" | "cyan", (text: string) => string>;

export function paint(stream: NodeJS.WriteStream): Paint {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  const style = (code: number) => (text: string) => (coloured ? `\x1b[${code}m${text}\x1b[0m` : text);
  return { bold: style(1), dim: style(2), red: style(31), yellow: style(33), cyan: style(36) };
}

/** The headers of columns that are no counts, even if all their values are 0 or 1. */
const SCORE = /accuracy|precision|recall|probability|purity|largest|F1|AUC|MRR|Hits@|V-measure|ARI|B-cubed/;

/** Text is aligned left and numbers right. */
export type Cell = string | number | undefined;

/** What a person reads at the end of a command. All text is made printable here. */
export class Summary {
  private readonly blocks: string[] = [];

  constructor(
    private readonly paint: Paint,
    /** What to call a term or a relation. Tables apply it to their cells. */
    readonly name: (text: string) => string = String,
  ) {}

  heading(text: string): void {
    this.blocks.push(`${this.blocks.length ? "\n" : ""}${this.paint.bold(printable(text))}`);
  }

  line(text: string): void {
    this.blocks.push(printable(text));
  }

  /** A line of less importance, such as a hint. */
  aside(text: string): void {
    this.blocks.push(this.paint.dim(printable(text)));
  }

  /** A column of numbers is shown with `digits` decimals unless it holds counts. */
  table(header: string[], rows: Cell[][], digits = 3): void {
    const numeric = header.map((_, i) => rows.some((row) => typeof row[i] === "number"));
    const isWhole = (cell: Cell): boolean => typeof cell !== "number" || Number.isInteger(cell);
    const whole = header.map((name, i) => !SCORE.test(name) && rows.every((row) => isWhole(row[i])));
    const show = (cell: Cell, i: number): string =>
      typeof cell === "number" ? cell.toFixed(whole[i] ? 0 : digits) : printable(this.name(cell ?? ""));
    const rules =
      "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left-mid mid mid-mid right";
    const table = new Table({
      chars: {
        ...Object.fromEntries(`${rules} right-mid`.split(" ").map((rule) => [rule, ""])),
        left: "  ",
        middle: "  ",
      },
      style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
      colAligns: numeric.map((isNumber) => (isNumber ? "right" : "left")),
    });
    table.push(header.map(printable), ...rows.map((row) => header.map((_, i) => show(row[i], i))));
    const [first, ...rest] = table.toString().replace(/ +$/gm, "").split("\n");
    this.blocks.push(this.paint.cyan(first), ...rest);
  }

  toString(): string {
    return this.blocks.map((block) => `${block}\n`).join("");
  }
}
