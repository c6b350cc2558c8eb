export type { Candidate, Choice } from "./choose.js";
export { type ClusterOptions, cluster } from "./cluster.js";
export type { ClusterDescription } from "./describe.js";
export type { Tree } from "./linkage/linkage.js";
export { MEASURES, type Measure } from "./measures.js";
export type { ClusterResult, ClusterRow, Cut } from "./result.js";
export type { ClusterScores, RelationCount } from "./scores.js";
export {
  type SimilarityOptions,
  type SimilarOptions,
  type SimilarResult,
  similar,
  similarity,
  similarityMatrix,
} from "./similar.js";
