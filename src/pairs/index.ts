export type { Source } from "../platform/source.js";
export { type Origin, originOf, type Pair } from "./pair.js";
export { type ReadOptions, readMapping, readPairs, streamPairs } from "./read.js";
export { labelledPairs, withoutSchema } from "./select.js";
export { type FormatOptions, formatRows, outputColumns } from "./write.js";
