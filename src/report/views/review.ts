// A curator's decisions on the triples of a table.
import { formatRows } from "../../pairs/write.js";
import { count } from "../../util/text.js";
import type { Decided } from "../data/decisions.js";
import type { PairColumns } from "../data/pairs.js";
import { button, type Child, download, h } from "./dom.js";
import { type Column, Table, type TableOptions } from "./table.js";

export type { Decided };

export interface Reviewing {
  decisions?: readonly Decided[];
  /** Gets all decisions, whether or not their triples are listed. Without it, the view offers them as a download. */
  onDecide?(all: Decided[]): void;
}

type Triple = Omit<Decided, "decision">;

/** What `reviewed` reads. */
export async function decisionsFile(decisions: readonly Decided[]): Promise<Blob> {
  const parts: BlobPart[] = [];
  const columns = ["head", "relation", "tail", "decision"];
  for await (const text of formatRows(decisions, { path: ".csv", columns })) parts.push(text);
  return new Blob(parts, { type: "text/csv" });
}

function tripleAt({ terms, termIds, heads, tails, relationIds, stated }: PairColumns, row: number): Triple {
  const [head, tail] = [heads[row], tails[row]].map((term) => termIds[term] || terms[term]);
  return { head, relation: relationIds[stated[row]], tail };
}

export class Review {
  /** How to review, the decisions so far, and their download. */
  readonly element: HTMLElement;
  private readonly byEdge: Map<string, Decided>;
  private readonly inverses: Map<string, string>;
  private readonly tally = h("span", { "aria-live": "polite" });
  private readonly saving = button("Download the decisions", () => this.save());

  constructor(
    private readonly options: Reviewing,
    inverses: [string, string][] = [],
  ) {
    this.inverses = new Map([...inverses, ...inverses.map(([one, other]) => [other, one] as const)]);
    this.byEdge = new Map(options.decisions?.map((decided) => [this.edgeOf(decided), decided]));
    const key = (name: string) => h("kbd", {}, name);
    const help = [
      "On a row: ",
      key("Y"),
      " true, ",
      key("N"),
      " false, ",
      key("U"),
      " undo, ",
      key("↑"),
      key("↓"),
      " move",
    ];
    this.element = h("div.controls.review", {}, h("span.keys", {}, help), this.tally, !options.onDecide && this.saving);
    this.drawTally();
  }

  /** A table of the pairs, with one more column in which to decide on each. */
  table(pairs: PairColumns, columns: Column<number>[], options: TableOptions<number>): Table<number> {
    const decide = (row: number, decision: Decided["decision"] | undefined): number => {
      this.decide(tripleAt(pairs, row), decision);
      table.draw();
      return decision ? 1 : 0;
    };
    const cell = (row: number): Child => {
      const current = this.byEdge.get(this.edgeOf(tripleAt(pairs, row)))?.decision;
      const choice = (name: string, decision: Decided["decision"]) =>
        button(name, () => decide(row, decision === current ? undefined : decision), {
          class: decision,
          tabindex: -1,
          "aria-pressed": decision === current,
        });
      return h("span.decision", {}, choice("Yes", "yes"), choice("No", "no"));
    };
    const keys: TableOptions<number>["keys"] = {
      ...options.keys,
      y: (row) => decide(row, "yes"),
      n: (row) => decide(row, "no"),
      u: (row) => decide(row, undefined),
    };
    const table = new Table([...columns, { title: "True?", kind: "choice", cell }], { ...options, keys });
    return table;
  }

  /** A decision on one half of an edge holds for the other, so the two can never contradict each other. */
  private edgeOf({ head, relation, tail }: Triple): string {
    const inverse = this.inverses.get(relation);
    const halves = [[head, relation, tail], ...(inverse ? [[tail, inverse, head]] : [])];
    return halves.map((half) => half.join("\n")).sort()[0];
  }

  private decide(triple: Triple, decision: Decided["decision"] | undefined): void {
    if (decision) this.byEdge.set(this.edgeOf(triple), { ...triple, decision });
    else this.byEdge.delete(this.edgeOf(triple));
    this.drawTally();
    if (this.options.onDecide) this.options.onDecide([...this.byEdge.values()]);
    else window.onbeforeunload = this.byEdge.size ? (event) => event.preventDefault() : null;
  }

  private drawTally(): void {
    const { size } = this.byEdge;
    const accepted = [...this.byEdge.values()].filter(({ decision }) => decision === "yes").length;
    this.tally.textContent = size ? `${count(accepted)} true, ${count(size - accepted)} false` : "No decisions yet";
    this.saving.disabled = !size;
  }

  private async save(): Promise<void> {
    download(await decisionsFile([...this.byEdge.values()]), "decisions.csv");
    window.onbeforeunload = null;
  }
}
