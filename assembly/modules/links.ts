export { quantiseVectors } from "../links/meaning";
export { packColumns } from "../product";
export { addMean } from "../mean";
export { estimateMissing } from "../links/missing";
export { applyGradient, exampleBytes, initialise, weightCount } from "../links/ranker";
export { answer, collect, findRules, learn, rate, scratchBytes } from "../links/tasks";
export { enter, heapBase } from "../task";
