export { accuracy, calibrate, meanLoss } from "../network/judge";
export { infer, propagate } from "../network/propagate";
export { reviseOdds, suspect, weigh } from "../network/suspect";
export { update } from "../network/update";
export { clear, findCentre, fold, guessingLoss, initialise, standardiseRows, sum } from "../network/weights";
export { enter, heapBase } from "../task";
