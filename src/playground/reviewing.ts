// The tabs that audit and suggest. They share one list of decisions.

import { tripleKey } from "../pairs/origin.js";
import { auditView } from "../report/views/audit.js";
import { byId, type Child } from "../report/views/dom.js";
import { summaryView } from "../report/views/parts.js";
import type { Reviewing } from "../report/views/review.js";
import { type Question, suggestView } from "../report/views/suggest.js";
import { count } from "../util/text.js";
import { onFiles } from "./drop.js";
import type { Inputs } from "./inputs.js";
import { type Ask, job } from "./jobs.js";
import { workList } from "./lists.js";
import { dismissNotices, showNote } from "./notices.js";
import { state, update, watch } from "./state.js";
import { setUpTask, showResult } from "./tabs.js";

/** Where a triple has a decision already, the file's holds. */
async function openDecisions(file: File): Promise<void> {
  const { pairs } = state.inputs;
  const read = await job("Reading decisions", (ask) => ask("loadDecisions", state.inputs, file));
  if (!read || pairs !== state.inputs.pairs) return;
  const merged = new Map([...state.inputs.decisions, ...read.rows].map((row) => [tripleKey(row), row]));
  update({ decisions: [...merged.values()] });
  showNote([`Read ${count(read.rows.length, "decision")} from ${file.name}.`, ...read.warnings].join(" "));
}

function setUpReview<Data>(
  task: "audit" | "suggest",
  title: string,
  compute: (ask: Ask, inputs: Inputs) => Promise<Data>,
  view: (data: Data, reviewing: Reviewing) => Child,
): void {
  let shown: { data: Data; decisions: Inputs["decisions"] } | undefined;
  const show = (data: Data): void => {
    const own = { data, decisions: state.inputs.decisions };
    const onDecide = (decisions: Inputs["decisions"]): void => {
      own.decisions = decisions;
      update({ decisions });
    };
    shown = own;
    showResult(task, view(data, { decisions: own.decisions, onDecide }));
  };
  watch(() => {
    const { decisions } = state.inputs;
    byId(task).classList.toggle("reviewed", decisions.length > 0);
    // A view has its own copy of the decisions, which those made anywhere else leave behind.
    if (shown && task in state.results && state.tab === task && shown.decisions !== decisions) show(shown.data);
  });
  byId(`${task}-decisions`).prepend(workList("decisions"));
  onFiles(`${task}-open`, ([file]) => openDecisions(file));
  setUpTask(task, { title, compute, show });
}

export function setUpAudit(): void {
  setUpReview(
    "audit",
    "Auditing",
    (ask, inputs) => ask("audit", inputs),
    (data, reviewing) => [summaryView(data), auditView(data, reviewing)],
  );
}

export function setUpSuggestions(): void {
  const query = (question: Question) => {
    dismissNotices();
    return job("Answering", (ask) => ask("query", state.inputs, question));
  };
  setUpReview(
    "suggest",
    "Suggesting",
    (ask, inputs) => ask("suggest", inputs),
    (data, reviewing) => [summaryView(data), suggestView(data, { ...reviewing, ask: query })],
  );
}
