import type { RowLabels } from "../dataset/labels.js";
import type { RunOptions, Seconds } from "../engine/run.js";
import type { Choice } from "../methods/clustering/choose.js";
import type { Measure } from "../methods/upgma/measures.js";
import type { Tree } from "../methods/upgma/tree.js";
import type { ClusterScores } from "../metrics/clusters.js";
import type { ClusterDescription } from "../metrics/descriptions.js";
import type { Model } from "../model/model.js";
import type { Pair } from "../pairs/pair.js";
import type { Coverage } from "../vectors/lookup/coverage.js";

/** One clustering of the usable pairs. */
export interface Cut {
  k: number;
  /** The largest first. */
  clusters: ClusterDescription[];
  /** Present when the pairs have two or more known relations. */
  scores?: ClusterScores;
  /** For each usable pair, its index in `clusters`. */
  labels: Int32Array;
  /** For each usable pair, its cosine with the centre of its cluster. */
  fit: Float32Array;
}

/** An input pair and its cluster, from 1. Each further k adds a field such as `cluster_30`. An unusable pair has none. */
export type ClusterRow<P = Pair> = P &
  RowLabels & {
    cluster?: number;
    fit?: number;
    /** The terms that have no vector. */
    unknown?: string;
    [further: `cluster_${number}`]: number;
  };

/** The cut at the first k, and what all cuts share. Its methods neither embed nor link again. */
export interface ClusterResult<P = Pair> extends Cut {
  kind: "cluster";
  method: Measure | "default";
  paper: boolean;
  /** Those that `minFit` has set aside are among the used, and count in the descriptions and the scores. */
  pairs: { read: number; used: number; setAside?: number };
  coverage: Coverage;
  /** One for each input pair, in order. */
  rows: ClusterRow<P>[];
  /** For each usable pair, which is a leaf of the tree, its index in `rows`. */
  used: Int32Array;
  /** One for each k. */
  cuts: Cut[];
  /** Why this k, when none was given. */
  choice?: Choice;
  tree: Tree;
  /** How many pairs the tree was built over, when that is not all of them. */
  representatives?: number;
  seconds: Seconds;
  warnings: string[];
  /** The clustering at another k. */
  cut(k: number, options?: RunOptions): Promise<Cut & { rows: ClusterRow<P>[] }>;
  /** [usable pairs × 2]: places in the plane at which alike pairs lie together. */
  map(options?: RunOptions): Promise<Float32Array>;
  /** A model that puts new pairs into these clusters, or into those at another `k`. */
  toModel(options?: RunOptions & { k?: number }): Promise<Model>;
}
