// `relvec`: the public surface.

export type { PairCounts } from "./dataset/rows.js";
export type { SentenceFields } from "./dataset/sentence.js";
export type { Progress, RunOptions, Seconds } from "./engine/run.js";
export type { Candidate, Choice } from "./methods/clustering/choose.js";
export type { Feature } from "./methods/features.js";
export { MEASURES, type Measure } from "./methods/upgma/measures.js";
export type { Tree } from "./methods/upgma/tree.js";
export type { Averages, CalibrationBin, ClassifierScores, ConfusionCell, RelationScores } from "./metrics/classes.js";
export type { ClusterScores, RelationCount } from "./metrics/clusters.js";
export type { ClusterDescription } from "./metrics/descriptions.js";
export type { RankingScores, RankScores } from "./metrics/rankings.js";
export { loadModel, Model, type StreamOptions } from "./model/model.js";
export type { Answer, Prediction, PredictOptions } from "./model/predictions.js";
export type { QuestionOptions } from "./model/questions.js";
export type { Suggestion } from "./model/suggestions.js";
export type { TestRow } from "./model/testing.js";
export { mergeMentions, type TripleRow } from "./model/triples.js";
export type { ModelVectors } from "./model/vocabulary.js";
export { type MappingOptions, readMapping, readTerms, type TermTable } from "./pairs/mapping.js";
export type { ReadOptions } from "./pairs/options.js";
export { type Origin, originOf } from "./pairs/origin.js";
export type { Pair } from "./pairs/pair.js";
export { readPairs, streamPairs } from "./pairs/read.js";
export { labelledPairs } from "./pairs/select.js";
export { type FormatOptions, formatRows, outputColumns } from "./pairs/write.js";
export { formatTriples, type TripleFormatOptions } from "./pairs/write-rdf.js";
export type { Source } from "./platform/source.js";
export * from "./report/index.js";
export {
  type AnalogyAnswer,
  type AnalogyMethod,
  type AnalogyOptions,
  type AnalogyResult,
  analogy,
} from "./tasks/analogy.js";
export { type AuditOptions, type AuditResult, type AuditRow, audit, type Reason } from "./tasks/audit.js";
export { type Changes, changes } from "./tasks/changes.js";
export { type ClusterOptions, cluster } from "./tasks/cluster.js";
export type { ClusterResult, ClusterRow, Cut } from "./tasks/cluster-result.js";
export { type CompareOptions, type CompareResult, type CompareRow, compare } from "./tasks/compare.js";
export { type DemoOptions, type DemoResult, demo } from "./tasks/demo.js";
export { type EmbedOptions, type EmbedResult, embed } from "./tasks/embed.js";
export { type EvaluateOptions, type EvaluateResult, evaluate } from "./tasks/evaluate.js";
export { type Dimension, type ExplainOptions, type ExplainResult, explain, type Retrained } from "./tasks/explain.js";
export {
  type ExtractOptions,
  type ExtractResult,
  type ExtractRow,
  type ExtractSummary,
  extract,
  streamExtract,
} from "./tasks/extract.js";
export { type PickOptions, type PickResult, type PickRow, pick } from "./tasks/pick.js";
export { predict } from "./tasks/predict.js";
export {
  type SimilarityOptions,
  type SimilarOptions,
  type SimilarResult,
  similar,
  similarity,
  similarityMatrix,
} from "./tasks/similar.js";
export { type PathRule, type SuggestOptions, type SuggestResult, suggest } from "./tasks/suggest.js";
export { type TrainOptions, type TrainResult, train, type UnscoredResult } from "./tasks/train.js";
export { type Corpus, type Word2vecOptions, type Word2vecResult, word2vec } from "./tasks/word2vec.js";
export { RelvecError } from "./util/errors.js";
export { type LoadOptions, loadVectors } from "./vectors/load.js";
export type { Coverage } from "./vectors/lookup/coverage.js";
export type { EmbedFunction, VectorSource } from "./vectors/sources/source.js";
export type { VectorOptions } from "./vectors/terms.js";
export { Vectors, type VectorsInit } from "./vectors/vectors.js";
export { formatVectors } from "./vectors/write.js";
