// The tab in which the user labels the rows that `pick` chooses, a round at a time.

import { dot, lineY } from "@observablehq/plot";
import { sentenceOf } from "../dataset/sentence.js";
import { type Pair, relationOf } from "../pairs/pair.js";
import { chart, wholeTick } from "../report/views/chart.js";
import { button, byId, type Child, fill, h } from "../report/views/dom.js";
import { pairColumn } from "../report/views/pairs.js";
import { columns, figures, GREY, legend, panel, term, warningList } from "../report/views/parts.js";
import { percent } from "../report/wording.js";
import { count, lastPart } from "../util/text.js";
import { onFiles } from "./drop.js";
import { job } from "./jobs.js";
import { workList } from "./lists.js";
import { showNote } from "./notices.js";
import { isCurrent, state, update, watchInput } from "./state.js";
import { setUpTask, showResult } from "./tabs.js";
import type { LabelScore, Round } from "./workbench.js";

const MOST_BUTTONS = 12;
const NONE = "none";

function keyOf(row: Pair & { head_start?: unknown; tail_start?: unknown }): string {
  return [row.head, row.tail, sentenceOf(row), row.head_start, row.tail_start].join("\n");
}

/** A row with no relation loses its label. */
function setLabels(rows: Pair[]): void {
  const merged = new Map([...state.inputs.labels, ...rows].map((row) => [keyOf(row), row]));
  const lesson = state.inputs.labels.length ? state.inputs.lesson : "relations";
  update({ labels: [...merged.values()].filter(({ relation }) => relation), lesson });
}

function scoreView(scores: LabelScore[]): Child {
  const [last, before] = scores.toReversed();
  if (!last) return false;
  const curve = (y: keyof LabelScore, stroke: string) => [
    lineY(scores, { x: "labels", y, stroke, strokeWidth: 2 }),
    dot(scores, { x: "labels", y, stroke, fill: "var(--panel)" }),
  ];
  const history = chart("Accuracy by number of labels", 150, () => ({
    x: { label: "Labels", tickFormat: wholeTick, inset: 8 },
    y: { label: "Accuracy", domain: [0, 1], tickFormat: "%", ticks: 2, grid: true },
    marks: [curve("majority", GREY), curve("accuracy", "var(--accent)")],
  }));
  const key = legend([
    ["var(--accent)", "Model"],
    [GREY, "Commonest relation"],
  ]);
  const content = columns(
    figures([
      ["Accuracy", percent(last.accuracy), `commonest relation: ${percent(last.majority)}`],
      ["Labels", count(last.labels), before && `${percent(before.accuracy)} with ${count(before.labels)}`],
    ]),
    before && h("div", {}, key, history),
  );
  const explanation =
    "Each label is guessed by a model that did not learn it. Picked rows are typical ones, so others may do worse.";
  return panel("Score so far", explanation, content);
}

/** Also returns the way to bring its controls up to date with the labels. */
function roundView({ rows, pairs, relations }: Round, next: () => void): [Child, () => void] {
  const submit = button("Score, and pick more", next, { class: "primary" });
  const known = h("datalist", { id: "known-relations" });
  const items = rows.map((row, i) => {
    const label = (relation: string): void => setLabels([{ ...row, relation: relationOf(relation.trim()) }]);
    const commit = (): void => {
      if (field.value !== field.defaultValue) label(field.value);
    };
    // Late, since Enter may first take a name from the field's list.
    const moveOn = (): void => {
      commit();
      if (document.activeElement === field) (items[i + 1]?.field ?? submit).focus();
    };
    const field: HTMLInputElement = h("input", {
      list: known.id,
      placeholder: row.predicted ? `${lastPart(row.predicted)}?` : "relation",
      "aria-label": `Relation of pair ${i + 1}`,
      autocapitalize: "off",
      onchange: commit,
      onkeydown: ({ key }: KeyboardEvent) => key === "Enter" && setTimeout(moveOn),
    });
    const turn = (): void => label(field.value.startsWith("^") ? field.value.slice(1) : `^${field.value}`);
    const reverse = button("⇄", turn, { "aria-label": "From tail to head", title: "From tail to head", tabindex: -1 });
    return { row, field, reverse, label, choices: h("span.choices") };
  });

  const draw = (): void => {
    const given = new Map(state.inputs.labels.map((row) => [keyOf(row), row.relation ?? ""]));
    const names = [...new Set([...relations, ...given.values()].map((name) => name.replace(/^\^/, "")))];
    const offered = [...names.filter((name) => name !== NONE).slice(0, MOST_BUTTONS), NONE];
    fill(known, ...names.map((value) => h("option", { value })));
    for (const { row, field, reverse, label, choices } of items) {
      const relation = given.get(keyOf(row)) ?? "";
      const [, reversed, name] = /^(\^?)(.*)$/s.exec(relation) as string[];
      if (field.defaultValue !== relation) field.value = field.defaultValue = relation;
      reverse.disabled = !name || name === NONE;
      reverse.ariaPressed = String(Boolean(reversed));
      // A tap that ends the typing in a field must still find its button there.
      if (choices.dataset.offered !== offered.join("\n")) {
        choices.dataset.offered = offered.join("\n");
        const choose = (own: string) => () => label(field.value === own ? "" : own);
        fill(choices, ...offered.map((own) => button(term(lastPart(own)), choose(own), { value: own, tabindex: -1 })));
      }
      for (const each of choices.querySelectorAll("button")) each.ariaPressed = String(each.value === name);
    }
  };
  draw();
  const { cell } = pairColumn(pairs);
  const list = items.map(({ field, reverse, choices }, i) =>
    h("li", {}, h("div", {}, cell(i)), h("div.actions", {}, field, reverse, choices)),
  );
  const explanation = `Type each pair's relation, or choose one. “${NONE}” is for unrelated terms, and ⇄ or ^ for a relation that holds from the second to the first. Skip any that you are unsure of.`;
  return [panel("Rows to label", explanation, h("ol.round", {}, list), known, submit), draw];
}

async function openLabels(file: File): Promise<void> {
  const rows = await job("Reading labels", (ask) => ask("loadLabels", file));
  if (!rows) return;
  setLabels(rows);
  showNote(`Read ${count(rows.length, "label")} from ${file.name}.`);
}

export function setUpLabelling(): void {
  let scores: LabelScore[] = [];
  let redraw = (): void => {};
  const run = setUpTask("label", {
    title: "Picking rows",
    compute: (ask, inputs) => ask("round", inputs),
    show(round) {
      const { score } = round;
      const earlier = isCurrent("label") ? scores : [];
      scores = score ? [...earlier.filter(({ labels }) => labels < score.labels), score] : [];
      const hadFocus = byId("label-result").contains(document.activeElement);
      const [view, draw] = roundView(round, run);
      redraw = draw;
      showResult("label", warningList(round.warnings), scoreView(scores), round.rows.length > 0 && view);
      if (!hadFocus) return;
      byId("label-result").querySelector("input")?.focus();
      byId("label-result").scrollIntoView();
    },
  });
  watchInput("labels", (labels) => {
    byId("label").classList.toggle("reviewed", labels.length > 0);
    redraw();
  });
  byId("label-list").append(workList("labels"));
  onFiles("label-open", ([file]) => openLabels(file));
}
