export { countRight, infer, propagate, totalLoss } from "../network/propagate";
export { packUnits, update } from "../network/update";
export { clear, entropy, findCentre, fold, initialise, standardiseRows, sum } from "../network/weights";
export { enter, heapBase } from "../task";
