export { findEqualRows } from "../equal";
export { measureSpreads } from "../logistic/codes";
export { combine, firstLoop, secondLoop } from "../logistic/lbfgs";
export { standardise } from "../logistic/model";
export {
  contractGradient,
  encodeTerms,
  expandWeights,
  gatherGradient,
  projectTerms,
  sampleFeatures,
  scoreTriples,
  setIntercepts,
  sumParts,
  takeLoss,
} from "../logistic/objective";
export { centreSample, factorise, precondition, scatterStrip } from "../logistic/preconditioner";
export { addMean } from "../mean";
export { packColumns } from "../product";
export { enter, heapBase } from "../task";
export { dot } from "../vector";
