export { measureFit, scaleBy, silhouette, sumClusters } from "../clustering/centroids";
export { centreColumns, fillRandom, halfWhiten, meanSquare, orthonormalise } from "../clustering/components";
export { extendMap, relaxMap, startMap } from "../clustering/map";
export { diffuse, findNearest, smooth } from "../clustering/neighbours";
export { centreTerms, clearUnknown, fitSlopes, gatherPoints, projectPoints } from "../clustering/points";
export { pack } from "../matrix";
export { multiplyBlock, packColumns } from "../product";
export { enter, heapBase } from "../task";
