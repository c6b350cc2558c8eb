// A clustering, as a person reads it.
import { describeMethod, outOf, scoreName, someOf } from "../report/wording.js";
import type { ClusterResult, Cut } from "../tasks/cluster-result.js";
import { count } from "../util/text.js";
import type { Cell, Summary } from "./terminal.js";

const MOST_SHOWN = 20;
const LONGEST_TERM = 24;
const LONGEST_SENTENCE = 160;
const LOPSIDED = 0.9;

const shorten = (name: string, longest = LONGEST_TERM): string => {
  const characters = [...name];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : characters.join("");
};

function describeClusters(summary: Summary, { clusters }: Cut): void {
  const short = (term: string): string => shorten(summary.name(term));
  for (const { cluster, name, size, cohesion, typical, phrases, heads, tails, relations } of clusters.slice(
    0,
    MOST_SHOWN,
  )) {
    const known = relations?.reduce((sum, { count }) => sum + count, 0);
    const mostly =
      known && relations
        ? `; ${outOf(relations[0].count, known)}${known < size ? " labelled" : ""} are ${summary.name(relations[0].relation)}`
        : "";
    summary.heading(
      `Cluster ${cluster}, "${shorten(name, 2 * LONGEST_TERM)}": ${count(size, "pair")}, cohesion ${cohesion.toFixed(2)}${mostly}`,
    );
    const examples = typical.slice(0, 4).map(({ head, tail }) => `${short(head)} → ${short(tail)}`);
    summary.line(`  ${examples.join(", ")}`);
    for (const { sentence } of typical.slice(0, 2))
      if (sentence) summary.line(`  “${shorten(sentence.replace(/\s+/g, " "), LONGEST_SENTENCE)}”`);
    if (size <= examples.length) continue;
    const sides = Object.entries({ phrases: phrases ?? [], heads, tails }).filter(([, terms]) => terms.length);
    const lists = sides.map(([side, terms]) => `${side}: ${terms.slice(0, 4).map(short).join(", ")}`);
    if (lists.length) summary.aside(`  ${lists.join("; ")}`);
  }
  if (clusters.length > MOST_SHOWN) {
    summary.heading(`And ${count(clusters.length - MOST_SHOWN, "smaller cluster")}, which --json describes.`);
  }
}

function describeCuts(summary: Summary, cuts: Cut[], used: number): void {
  const scored = ["classesFound", "precision", "recall", "f1", "purity", "vMeasure", "ari", "bCubed"] as const;
  const keys = cuts[0].scores ? scored : [];
  const row = ({ k, clusters, scores }: Cut): Cell[] => [
    k,
    ...keys.map((key) => scores?.[key]),
    scores?.largestShare ?? clusters[0].size / used,
  ];
  summary.heading(cuts[0].scores ? `Against the known relations of ${count(cuts[0].scores.count, "pair")}` : "Cuts");
  summary.table(["k", ...keys, "largestShare"].map(scoreName), cuts.map(row));
}

export function describeClustering(summary: Summary, result: ClusterResult): void {
  const { k, choice, cuts, clusters, scores } = result;
  const { read, used, setAside } = result.pairs;
  summary.line(`Put ${someOf(used, read, "pair")} into ${count(k, "cluster")} by ${describeMethod(result)}.`);
  if (setAside !== undefined) {
    summary.line(
      `Set aside ${count(setAside)} of them below --min-fit. Their rows have no cluster, but they count below.`,
    );
  }
  if (choice) {
    summary.line(`Chose k = ${k}: ${choice.reason}.`);
    const others = choice.runnersUp.map(({ k, silhouette }) => `${k} (${silhouette.toFixed(2)})`);
    if (others.length) summary.aside(`  Runners-up: ${others.join(", ")}. Set one with -k.`);
  }
  if (k > 2 && result.method !== "default" && clusters[0].size > LOPSIDED * used) {
    summary.aside("  One cluster has nearly all pairs. Without --paper and --measure, clusters are more even.");
  }
  describeClusters(summary, result);
  if (scores || cuts.length > 1) describeCuts(summary, cuts, used);
}
