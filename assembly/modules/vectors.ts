export { enter, heapBase } from "../task";
export { axpy } from "../vector";
export { divide, firstNonFinite } from "../vectors/rows";
export { parseValues, scanLine } from "../vectors/text";
