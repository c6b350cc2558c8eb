// The tab that trains a model and tries it on typed pairs.

import { classifierView } from "../report/views/classifier.js";
import { byId, type Child, fill, h } from "../report/views/dom.js";
import { bar, GREY, summaryView, term, warningList } from "../report/views/parts.js";
import { percent } from "../report/wording.js";
import type { TrainOptions } from "../tasks/train.js";
import { ask } from "./client.js";
import { job } from "./jobs.js";
import { showResult } from "./tabs.js";
import type { Lesson, Loaded, PairAnswer } from "./workbench.js";

const OF_CLUSTERS = "These scores tell how well the model repeats the clusters, not whether the clusters are right.";

function answerView({ answers, plausibility, warnings }: PairAnswer): Child {
  const row = ({ relation, probability }: PairAnswer["answers"][number], i: number) =>
    h("li", {}, term(relation), bar([[probability, i ? GREY : undefined]]), percent(probability));
  return [
    answers.length ? h("ul.answers", {}, answers.map(row)) : h("p", {}, "The model knows neither term."),
    plausibility !== undefined &&
      h("p.aside", {}, `Chance that the terms are related at all: ${percent(plausibility)}`),
    warningList(warnings),
  ];
}

/** Returns the way to start again with other pairs. */
export function setUpTraining(): (pairs: Loaded) => void {
  const [lesson, model] = [byId<HTMLSelectElement>("lesson"), byId<HTMLSelectElement>("model")];
  const [head, tail] = [byId<HTMLInputElement>("head"), byId<HTMLInputElement>("tail")];
  let asked = 0;

  const predict = async (): Promise<void> => {
    const turn = ++asked;
    const pair = { head: head.value.trim(), tail: tail.value.trim() };
    const view =
      pair.head && pair.tail
        ? await ask({}, "predict", pair).then(answerView, (error: Error) => warningList([error.message]))
        : h("p.aside", {}, "Type both terms.");
    if (turn === asked) fill(byId("answer"), view);
  };

  head.oninput = tail.oninput = predict;
  byId("swap").onclick = () => {
    [head.value, tail.value] = [tail.value, head.value];
    predict();
  };
  byId("train-run").onclick = () => {
    const settings = [lesson.value as Lesson, model.value as TrainOptions["model"]] as const;
    job("Training", async (ask) => {
      const data = await ask("train", ...settings);
      const warnings = settings[0] === "clusters" && data.test ? [OF_CLUSTERS, ...data.warnings] : data.warnings;
      showResult("train", summaryView({ ...data, warnings }), classifierView(data));
      byId("train-rows").hidden = !data.test;
      if (!head.value && !tail.value) [head.value, tail.value] = [data.example.head, data.example.tail];
      await predict();
    });
  };
  return ({ relations }) => {
    lesson.options[0].disabled = relations < 2;
    lesson.selectedIndex = Number(relations < 2);
    head.value = tail.value = "";
    showResult("train");
  };
}
