export { enter, heapBase } from "../task";
export { axpy, normalise } from "../vector";
export { divide, firstNonFinite, maximum } from "../vectors/rows";
export { parseValues, scanLine } from "../vectors/text";
export { unpack } from "../vectors/packed";
export { decodeValues } from "../vectors/values";
