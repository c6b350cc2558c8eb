export { quantiseVectors } from "../links/meaning";
export { packColumns } from "../product";
export { addMean } from "../mean";
export { applyGradient, exampleBytes, initialise, scaleOdds, weightCount } from "../links/ranker";
export { answer, collect, findRules, learn, rate, scratchBytes } from "../links/tasks";
export { enter, heapBase } from "../task";
export { judge } from "../links/judge";
export { findPosteriors, toProbabilities, weigh } from "../audit/posterior";
export { applyReview, convertOdds, learnReview, prepareReview } from "../audit/review";
