import type { EmbeddedDataset } from "../dataset/dataset.js";
import type { Labels } from "../dataset/labels.js";
import { joinTokens, sentenceOf } from "../dataset/sentence.js";
import { tokensOf } from "../dataset/tokens.js";
import { isMention } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import { groupBy, tally } from "../util/arrays.js";
import { rounded } from "../util/text.js";
import { isFiller, readable } from "../vectors/lookup/spelling.js";
import type { RelationCount } from "./clusters.js";
import { distinctivePhrases } from "./phrases.js";

export interface ClusterDescription {
  /** From 1, the largest first. */
  cluster: number;
  /** From `map`, or else its best phrase or its most typical pair. */
  name: string;
  size: number;
  /** The average fit of its pairs, from 0 to 1. */
  cohesion: number;
  /** The distinct pairs that fit it best. */
  typical: { head: string; tail: string; fit: number; sentence?: string }[];
  /** Where rows are mentions: the phrases between the terms that set it apart. */
  phrases?: string[];
  /** The heads that are most in excess here, compared with all pairs. */
  heads: string[];
  tails: string[];
  /** Its pairs' known relations, the commonest first. */
  relations?: RelationCount[];
}

const EXAMPLES = 5;

/** The items with the highest scores; of equals the first, and of those that are `alike` only one. */
function highest(
  items: Iterable<number>,
  score: (item: number) => number,
  alike?: (a: number, b: number) => boolean,
): number[] {
  const best: number[] = [];
  let least = -Infinity;
  for (const item of items) {
    if (score(item) <= least || (alike && best.some((other) => alike(item, other)))) continue;
    best.push(item);
    best.sort((a, b) => score(b) - score(a)).splice(EXAMPLES);
    if (best.length === EXAMPLES) least = score(best[EXAMPLES - 1]);
  }
  return best;
}

/** Finds the terms of one column that set a cluster's members apart. */
function distinctiveTerms(column: Int32Array, terms: string[], fit: Float32Array): (members: Int32Array) => string[] {
  const totals = tally(column, terms.length);
  const counts = new Int32Array(terms.length);
  const fits = new Float64Array(terms.length);
  return (members) => {
    const present: number[] = [];
    for (const i of members) {
      if (counts[column[i]]++ === 0) present.push(column[i]);
      fits[column[i]] += 1 + fit[i];
    }
    // Weighing by fit picks among terms that occur once each.
    const excess = (term: number): number => counts[term] / totals[term] - members.length / (column.length + 1);
    const best = highest(present, (term) => fits[term] * excess(term)).filter((term) => excess(term) > 0);
    for (const term of present) counts[term] = fits[term] = 0;
    return best.map((term) => terms[term]);
  };
}

/** A longer cell may be a whole document, of which only the words near the terms are shown. */
const LONGEST_SENTENCE = 400;

function sentenceAt({ given: { rows, pairs }, mentions }: Described, row: number): { sentence?: string } {
  if (!mentions || !isMention(rows, row)) return {};
  const sentence = sentenceOf(pairs[rows.positions[row]]) as string;
  if (sentence.length <= LONGEST_SENTENCE) return { sentence };
  const tokens = tokensOf(mentions, [(rows.mentions as Int32Array)[row]]);
  return { sentence: `… ${joinTokens(Array.from(tokens, (word) => mentions.words[word]))} …` };
}

/** Gives each cluster its best name that no larger one has: equal names would merge them. */
function nameClusters(clusters: ClusterDescription[], labels: Labels): void {
  const taken = new Set<string>();
  const short = (term: string): string => labels.get(term) ?? readable(term);
  for (const cluster of clusters) {
    const { phrases = [], typical } = cluster;
    const between = (text: string): string => `${short(typical[0].head)} ${text} ${short(typical[0].tail)}`;
    const ofTerms = between("→");
    // "with" alone names nothing, but "worker with mallet" does.
    const ofPhrases = phrases.map((phrase) => (phrase.split(" ").every(isFiller) ? between(phrase) : phrase));
    cluster.name = [...ofPhrases, ofTerms].find((name) => !taken.has(name)) ?? `${ofTerms} (${cluster.cluster})`;
    taken.add(cluster.name);
  }
}

type Described = Pick<EmbeddedDataset, "given" | "terms" | "mentions" | "labels">;

export async function describeClusters(
  data: Described,
  { k, labels, fit }: { k: number; labels: Int32Array; fit: Float32Array },
  run: Run,
): Promise<ClusterDescription[]> {
  const { terms, mentions } = data;
  const { heads, tails, mentions: indices } = data.given.rows;
  const phrases = mentions && indices && distinctivePhrases(mentions, indices, labels, k);
  const groups = groupBy(labels, k);
  const [headsOf, tailsOf] = [heads, tails].map((column) => distinctiveTerms(column, terms, fit));
  const descriptions: ClusterDescription[] = [];
  for (let c = 0; c < k; c++) {
    const members = groups.members.subarray(groups.starts[c], groups.starts[c + 1]);
    const typical = highest(
      members,
      (i) => fit[i],
      (a, b) => heads[a] === heads[b] && tails[a] === tails[b],
    );
    descriptions.push({
      cluster: c + 1,
      name: "",
      size: members.length,
      cohesion: rounded(members.reduce((sum, i) => sum + fit[i], 0) / members.length),
      typical: typical.map((i) => ({
        head: terms[heads[i]],
        tail: terms[tails[i]],
        fit: rounded(fit[i]),
        ...sentenceAt(data, i),
      })),
      ...(phrases && { phrases: phrases[c] }),
      heads: headsOf(members),
      tails: tailsOf(members),
    });
    await run.poll();
  }
  nameClusters(descriptions, data.labels);
  return descriptions;
}
