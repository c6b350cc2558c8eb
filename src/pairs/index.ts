export type { Source } from "../platform/source.js";
export type { ReadOptions } from "./options.js";
export { type Origin, originOf, type Pair } from "./pair.js";
export { readMapping, readPairs, streamPairs } from "./read.js";
export { labelledPairs, withoutSchema } from "./select.js";
export { type FormatOptions, formatRows, outputColumns } from "./write.js";
