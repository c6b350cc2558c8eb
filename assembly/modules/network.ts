export { addMean } from "../mean";
export { findPosteriors, findRatios, updateOdds } from "../network/audit";
export { infer, propagate } from "../network/propagate";
export { drawOrder, drawStream, mixBits } from "../network/random";
export { drawBothWays, drawSamples } from "../network/sampler";
export { update } from "../network/update";
export { calibrate, meanLoss } from "../network/validation";
export { clear, fold, guessingLoss, initialise, standardiseRows, sum } from "../network/weights";
export { enter, heapBase } from "../task";
