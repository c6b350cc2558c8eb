export { addPrints, drawSigns } from "../fingerprint";
export { enter, heapBase } from "../task";
