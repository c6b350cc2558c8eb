export { packWeights, prepareSlots, scorePairs } from "../network/score";
export { enter, heapBase } from "../task";
