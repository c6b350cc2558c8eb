export { pack } from "../matrix";
export { prepareSlots, scorePairs } from "../network/score";
export { enter, heapBase } from "../task";
