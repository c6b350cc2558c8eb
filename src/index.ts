export * from "./classify/index.js";
export * from "./cluster/index.js";
export { type CompareOptions, type CompareResult, type CompareRow, compare } from "./compare.js";
export type { Progress, RunOptions, Seconds } from "./engine/run.js";
export * from "./pairs/index.js";
export { RelvecError } from "./platform/errors.js";
export * from "./report/index.js";
export * from "./vectors/index.js";
export * from "./vectors/word2vec/index.js";
