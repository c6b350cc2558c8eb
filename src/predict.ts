// `relvec/predict`: all that a page needs to load a model and its vectors, and to label pairs. Nothing here trains.

export type { Progress, RunOptions } from "./engine/run.js";
export { loadModel, Model, type StreamOptions } from "./model/model.js";
export type { Answer, Prediction, PredictOptions } from "./model/predictions.js";
export type { QuestionOptions } from "./model/questions.js";
export type { Suggestion } from "./model/suggestions.js";
export type { ModelVectors } from "./model/vocabulary.js";
export type { Pair } from "./pairs/pair.js";
export { predict } from "./tasks/predict.js";
export { RelvecError } from "./util/errors.js";
export { loadVectors } from "./vectors/load.js";
export { Vectors } from "./vectors/vectors.js";
