export { type AnalogyAnswer, type AnalogyMethod, type AnalogyOptions, type AnalogyResult, analogy } from "./analogy.js";
export type { Coverage } from "./coverage.js";
export { type EmbedOptions, type EmbedResult, embed } from "./embed.js";
export { type LoadOptions, loadVectors } from "./load.js";
export type { EmbedFunction, VectorSource } from "./parts.js";
export type { VectorOptions } from "./terms.js";
export { Vectors, type VectorsInit } from "./vectors.js";
export { formatVectors } from "./write.js";
