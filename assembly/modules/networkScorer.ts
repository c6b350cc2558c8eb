export { prepareWords } from "../mentions";
export { packWeights, prepareSlots, scorePairs } from "../network/score";
export { enter, heapBase } from "../task";
