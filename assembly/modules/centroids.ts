export { scaleBy, weighClusters } from "../clustering/centroids";
export { findNearest, smooth } from "../clustering/neighbours";
export { centreTerms, clearUnknown, projectPoints, writeBlocks } from "../clustering/points";
export { pack } from "../matrix";
export { prepareWords } from "../mentions";
export { enter, heapBase } from "../task";
