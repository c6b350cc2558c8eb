export { multiplyBlock, packColumns } from "../product";
export { enter, heapBase } from "../task";
