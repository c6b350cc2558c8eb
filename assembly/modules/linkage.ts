export { findEqualRows } from "../upgma/equal";
export { advance, clustersLeft, listFirst, listRow, plant } from "../upgma/forest";
export { takeRescored } from "../upgma/lists";
export { prepareQuery, screenMeans } from "../upgma/means";
export { addRows, gatherRows, normaliseRows, packRows, quantiseRows, shareLengths } from "../upgma/rows";
export { fillTable, storeRow } from "../upgma/tables";
export { enter, heapBase } from "../task";
