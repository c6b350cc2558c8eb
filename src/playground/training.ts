// The tab that trains a model and tries it on typed pairs.

import { classifierView } from "../report/views/classifier.js";
import { byId, type Child, fill, h } from "../report/views/dom.js";
import { bar, GREY, summaryView, term, warningList } from "../report/views/parts.js";
import { percent } from "../report/wording.js";
import { ask } from "./client.js";
import type { Work } from "./inputs.js";
import { state, update, watch, watchInput } from "./state.js";
import { setUpTask, showResult } from "./tabs.js";
import type { PairAnswer } from "./workbench.js";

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

export function setUpTraining(): void {
  const [lesson, model] = [byId<HTMLSelectElement>("lesson"), byId<HTMLSelectElement>("model")];
  const [head, tail, sentence] = ["head", "tail", "sentence"].map((id) => byId<HTMLInputElement>(id));
  let asked = 0;

  const predict = async (): Promise<void> => {
    const turn = ++asked;
    const pair = { head: head.value.trim(), tail: tail.value.trim(), sentence: sentence.value };
    const view =
      pair.head && pair.tail
        ? await ask({}, "predict", state.inputs, pair).then(answerView, (error: Error) => warningList([error.message]))
        : h("p.aside", {}, "Type both terms.");
    if (turn === asked) fill(byId("answer"), view);
  };

  head.oninput = tail.oninput = sentence.oninput = predict;
  byId("swap").onclick = () => {
    [head.value, tail.value] = [tail.value, head.value];
    predict();
  };
  lesson.onchange = () => update({ lesson: lesson.value as Work["lesson"] });
  model.onchange = () => update({ model: model.value as Work["model"] });
  watchInput("pairs", () => {
    head.value = tail.value = sentence.value = "";
  });
  watch(() => {
    const { inputs } = state;
    const known = [inputs.pairs?.relations && "the file's relations", inputs.labels.length && "my labels"].filter(
      Boolean,
    );
    lesson.options[0].text = known.join(" and ") || "my labels";
    lesson.options[0].disabled = !known.length;
    [lesson.value, model.value] = [inputs.lesson, inputs.model];
  });
  setUpTask("train", {
    title: "Training",
    compute: (ask, inputs) => ask("train", inputs),
    show(data) {
      showResult("train", summaryView(data), classifierView(data));
      sentence.hidden = !data.readsSentences;
      byId("train-rows").hidden = !data.test;
      if (!head.value && !tail.value) [head.value, tail.value] = [data.example.head, data.example.tail];
      predict();
    },
  });
}
