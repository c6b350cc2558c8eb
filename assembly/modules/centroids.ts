export { weighClusters } from "../cluster/centroids";
export { findNearest, smooth } from "../cluster/neighbours";
export { centreTerms, projectPoints } from "../cluster/points";
export { pack } from "../matrix";
export { enter, heapBase } from "../task";
