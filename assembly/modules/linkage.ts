export { findEqualRows } from "../equal";
export { advance, initialise, listFirst, listRow } from "../upgma/linkage";
export { takeRescored } from "../upgma/lists";
export { prepareQuery, screenMeans } from "../upgma/means";
export { addRows, gatherRows, normaliseRows, packRows, quantiseRows, shareLengths } from "../upgma/rows";
export { fillTable, storeRow } from "../upgma/tables";
export { enter, heapBase } from "../task";
