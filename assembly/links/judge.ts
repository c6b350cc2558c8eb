// How well a query's own tail fares among the ranker's candidates.
import { Floats } from "../pointer";
import { Feature, listed, peaks, placeOf, shortlist } from "./candidates";
import { Index, index, Query, recordAt } from "./index";
import { TASK_QUERIES } from "./meaning";
import { forward, logits, Network, setInput, softmaxWithNone } from "./ranker";
import { gather, openQueries, shares } from "./tasks";
import { role } from "./view";

/** The other candidates. More would add little to the denominator of the softmax. */
const RIVALS: i32 = 64;

/** The columns that follow the logarithms of a tail's features. */
export enum Judged {
  /** These five are for assembly/audit to fill in. */
  Bias = Feature.Count,
  Odds,
  Ratios,
  Logit = Ratios + 3,
  /** The logarithm of the softmax's denominator. */
  Total,
  /** The logarithm of 1 + the head's other tails. */
  Tails,
  /** The logarithms of the tail's probability, of the role's tails to a head, and of the share of its heads with several. */
  Share,
  FanOut,
  Crowded,
  /** The candidates that are likelier. */
  Rank,
  Count,
}

/** The task's share of out[count × Judged.Count], from queries[count], each of which hides its own edge. */
export function judge(task: i32, graph: Index, out: Floats, queries: Query, count: i32, ranker: Network): void {
  const first = task * TASK_QUERIES;
  const size = openQueries(graph, recordAt(queries, first), count - first);
  for (let slot = 0; slot < size; slot++) {
    const query = recordAt(queries, first + slot);
    gather(query, slot, false, true, RIVALS);
    for (let j = 0; j < listed; j++) setInput(ranker, j, shortlist[j], peaks, index.role(role).bias);
    forward(ranker, listed);
    const own = placeOf(query.tail);
    const features = shortlist[own];
    const row = out.from((first + slot) * Judged.Count);
    for (let i = 0; i < index.features; i++) row[i] = Mathf.log(features[i] + 0.001);
    row[Judged.Logit] = logits[own];
    row[Judged.Total] = softmaxWithNone(shares, logits, listed);
    row[Judged.Tails] = Mathf.log(1 + features[Feature.HeadTails]);
    // Every term has a part of the chance that the tail is none of the candidates.
    row[Judged.Share] = Mathf.log(shares[own] + shares[listed] / <f32>index.answers);
    row[Judged.FanOut] = Mathf.log(features[Feature.FanOut]);
    row[Judged.Crowded] = features[Feature.HeadTails] > 0 ? Mathf.log(features[Feature.Crowded] + 0.02) : 0;
    for (let j = 0; j < listed; j++) row[Judged.Rank] += f32(logits[j] > logits[own]);
  }
}
