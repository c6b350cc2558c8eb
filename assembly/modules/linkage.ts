export { findEqualRows } from "../linkage/equal";
export { advance, clustersLeft, listFirst, listRow, plant } from "../linkage/forest";
export { takeRescored } from "../linkage/lists";
export { prepareQuery, screenMeans } from "../linkage/means";
export { addRows, gatherRows, normaliseRows, packRows, quantiseRows, shareLengths } from "../linkage/rows";
export { fillTable, storeRow } from "../linkage/tables";
export { enter, heapBase } from "../task";
