// `relvec/predict`: all that a page needs to load a model and its vectors, and to label pairs. Nothing here trains.
export { loadModel, Model, predict, type StreamOptions } from "./classify/model.js";
export type { Answer, Prediction, PredictOptions } from "./classify/predictions.js";
export type { ModelVectors } from "./classify/vocabulary.js";
export type { Progress, RunOptions } from "./engine/run.js";
export type { Pair } from "./pairs/pair.js";
export { RelvecError } from "./platform/errors.js";
export { loadVectors } from "./vectors/load.js";
export { Vectors } from "./vectors/vectors.js";
