export { projectRows, scorePairs, standardise } from "../logistic/model";
export { pack } from "../matrix";
export { enter, heapBase } from "../task";
