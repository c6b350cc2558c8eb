export { advance, clustersLeft, listFirst, listRow, plant } from "../linkage/forest";
export { multiplyMeans, packQueries } from "../linkage/means";
export { gatherRows, normaliseRows, packRows, shareLengths, subtractRows } from "../linkage/rows";
export { fillTable, storeRow } from "../linkage/tables";
export { enter, heapBase } from "../task";
