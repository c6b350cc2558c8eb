// The user's labels and decisions as lists, in which any of them can be taken back.

import type { Pair } from "../pairs/pair.js";
import { button, fill, h } from "../report/views/dom.js";
import { tripleColumn } from "../report/views/pairs.js";
import { type Column, Table } from "../report/views/table.js";
import { count } from "../util/text.js";
import { ask } from "./client.js";
import { state, update, watchInput } from "./state.js";

/** The latest come first. */
export function workList(key: "labels" | "decisions"): HTMLElement {
  const [summary, body] = [h("summary"), h("div")];
  const draw = async (): Promise<void> => {
    const all: readonly (Pair & { decision?: string })[] = state.inputs[key];
    details.hidden = !all.length;
    summary.textContent = `Your ${count(all.length, key.slice(0, -1))}`;
    if (!details.open || !all.length) return;
    const pairs = await ask({}, "describe", state.inputs, all);
    if (all !== state.inputs[key]) return;
    const remove = (row: number): void => {
      summary.focus();
      update({ [key]: all.toSpliced(row, 1) });
    };
    const columns: Column<number>[] = [
      tripleColumn(pairs),
      ...(key === "decisions" ? [{ title: "True?", cell: (row: number) => all[row].decision }] : []),
      { title: "", cell: (row) => button("Undo", () => remove(row), { class: "link" }) },
    ];
    fill(body, new Table(columns, { label: `Your ${key}`, pageSize: 8 }).show([...all.keys()].reverse()).element);
  };
  const details = h("details.panel", { ontoggle: draw }, summary, body);
  watchInput(key, draw);
  return details;
}
