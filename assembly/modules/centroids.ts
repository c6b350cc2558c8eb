export { weighClusters } from "../clustering/centroids";
export { findNearest, smooth } from "../clustering/neighbours";
export { centreTerms, clearUnknown, projectPoints } from "../clustering/points";
export { pack } from "../matrix";
export { enter, heapBase } from "../task";
