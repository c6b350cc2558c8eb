import type { ClassifierData } from "../data/classifier.js";
import { confusionPanel } from "./confusion.js";
import { calibrationPanel, learningPanel } from "./curves.js";
import { dimensionsPanel } from "./dimensions.js";
import { stack } from "./dom.js";
import { columns } from "./parts.js";
import { baselinesPanel, relationsPanel, scoreFigures } from "./scores.js";

export function classifierView(data: ClassifierData): HTMLElement {
  const { test, weights = [] } = data;
  return stack(
    () => test && [scoreFigures(test.scores), baselinesPanel(test.scores)],
    () => test && confusionPanel(test),
    () => test && relationsPanel(test.scores),
    () => columns(learningPanel(data), test && calibrationPanel(test.scores)),
    () => dimensionsPanel(weights, "How much the model leans on each dimension of the two vectors."),
  );
}
