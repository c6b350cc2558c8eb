export { measureFit, scaleBy, silhouette, sumClusters } from "../cluster/centroids";
export { centreColumns, fillRandom, halfWhiten, meanSquare, orthonormalise } from "../cluster/components";
export { extendMap, relaxMap, startMap } from "../cluster/map";
export { diffuse, findNearest, smooth } from "../cluster/neighbours";
export { centreTerms, fitSlopes, gatherPoints, projectPoints } from "../cluster/points";
export { pack } from "../matrix";
export { multiplyBlock, packColumns } from "../product";
export { enter, heapBase } from "../task";
