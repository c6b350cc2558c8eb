import { dot, lineY, ruleX, ruleY } from "@observablehq/plot";
import type { ClusterScores } from "../../metrics/clusters.js";
import { count } from "../../util/text.js";
import type { ClusterData, CutData } from "../data/cluster.js";
import { capital, percent, scoreName } from "../wording.js";
import { clusterCards, type Rename } from "./cards.js";
import { matrixWithPairs } from "./cells.js";
import { chart, wholeTick } from "./chart.js";
import { dendrogram } from "./dendrogram.js";
import { type Child, fill, h, inTurn } from "./dom.js";
import { clusterName, clusterTitle, Explorer } from "./explorer.js";
import { colourOf, decimal, figures, gauge, panel, term } from "./parts.js";
import { findPairs } from "./search.js";
import { type Column, Table } from "./table.js";

function headline({ cut: { clusters, labels, scores }, pairs }: ClusterData): HTMLElement {
  const cohesion = clusters.reduce((total, { size, cohesion }) => total + size * cohesion, 0) / labels.length;
  return figures([
    ["Clusters", count(clusters.length), `the largest holds ${percent(clusters[0].size / labels.length)}`],
    !scores && ["Pairs", count(labels.length), `of ${count(pairs.terms.length - 1, "term")}`],
    !scores && ["Cohesion", decimal(cohesion, 2), "a pair's mean cosine with its cluster's centre"],
    scores && [scoreName("vMeasure"), decimal(scores.vMeasure), `${scoreName("bCubed")} ${decimal(scores.bCubed)}`],
    scores && [scoreName("ari"), decimal(scores.ari), `0 by chance; on ${count(scores.count, "pair")}`],
    scores && [
      scoreName("f1"),
      decimal(scores.f1),
      `${scores.classesFound} of ${count(pairs.relations.length, "relation")} found`,
    ],
    scores && ["Purity", percent(scores.purity), `of ${count(scores.count, "labelled pair")}`],
  ]);
}

function againstRelations({ cut, pairs }: ClusterData): Child {
  const indices = new Map(pairs.relations.map((relation, i) => [relation, i]));
  // Clusters with the same commonest relation stand together, which puts the large counts along a diagonal.
  const leader = (cluster: number): number =>
    indices.get(cut.clusters[cluster].relations?.[0]?.relation as string) ?? indices.size;
  const order = [...cut.clusters.keys()].sort((a, b) => leader(a) - leader(b));
  const cells = order.flatMap((cluster, column) =>
    (cut.clusters[cluster].relations ?? []).map(({ relation, count }) => ({
      row: indices.get(relation) as number,
      column,
      count,
    })),
  );
  if (!cells.length) return false;
  const { element } = matrixWithPairs({
    rowTitle: "Relation",
    columnTitle: "Cluster",
    rows: pairs.relations,
    columns: order.map((cluster) => clusterName(cut, cluster)),
    cells,
    first: cells[0],
    colour: () => "var(--right)",
    heading: ({ row, column }) => [term(pairs.relations[row]), " in ", term(clusterTitle(cut, order[column]))],
    pairsOf: ({ row, column }) =>
      findPairs(pairs, "", {
        filter: (i) => pairs.stated[i] === row && cut.labels[i] === order[column],
        order: cut.order,
      }),
    pairs,
    score: { title: "Fit", kind: "number", cell: (row) => decimal(cut.fit[row], 2) },
  });
  const explanation =
    "Where the pairs of each known relation went, shaded by their share of the row. Choose a cell to see its pairs.";
  return panel("Clusters against relations", explanation, element);
}

function choiceOfK({ choice, cut }: ClusterData): Child {
  if (!choice || choice.candidates.length < 2) return false;
  const { candidates } = choice;
  const curve = { x: "k", y: "silhouette", stroke: "var(--accent)" };
  return panel(
    "Number of clusters",
    `The silhouette tells how well each k separates the pairs. Without a k from you, it is ${choice.k}.`,
    chart("Silhouette by number of clusters", 220, () => ({
      x: { label: "k", tickFormat: wholeTick, inset: 8 },
      y: { label: "Silhouette", grid: true, nice: true },
      marks: [
        ruleY([0], { stroke: "var(--faint)" }),
        ruleX(
          candidates.filter(({ k }) => k === cut.clusters.length),
          { x: "k", strokeDasharray: "3 3" },
        ),
        lineY(candidates, { ...curve, strokeWidth: 2 }),
        dot(candidates, { ...curve, fill: "var(--panel)", tip: true }),
      ],
    })),
  );
}

function scoresByK({ cuts }: ClusterData): Child {
  type Row = (typeof cuts)[number];
  const score = (name: keyof ClusterScores): Column<Row> => ({
    title: capital(scoreName(name)),
    kind: "gauge",
    key: ({ scores }) => scores[name],
    cell: ({ scores }) =>
      gauge(decimal(scores[name]), scores[name], name === "largestShare" ? colourOf(-1) : undefined),
  });
  const columns: Column<Row>[] = [
    { title: "k", kind: "number", key: ({ k }) => k, cell: ({ k }) => count(k) },
    ...(["vMeasure", "ari", "f1", "purity", "largestShare"] as const).map(score),
  ];
  const table = new Table(columns, { label: "Scores by k" }).show(cuts);
  return cuts.length > 0 && panel("Scores by k", "The views above show the first k that was asked for.", table.element);
}

export class ClusterView {
  readonly element: HTMLElement;
  private readonly explorer: Explorer;
  private readonly headline = h("div");
  /** Each with the way to draw it, and whether it shows names that the user can change. */
  private readonly panels: [slot: HTMLElement, draw: () => Child, named?: boolean][];

  /** With `onRename`, the user can name the clusters. */
  constructor(
    private readonly data: ClusterData,
    onRename?: (members: number[], name: string) => void,
  ) {
    this.explorer = new Explorer(data);
    const { choose } = this.explorer;
    const rename: Rename = (cut, cluster, name) => {
      cut.names[cluster] = name;
      this.explorer.recolour();
      this.draw(this.panels.filter(([, , named]) => named));
      onRename?.(findPairs(data.pairs, "", { filter: (row) => cut.labels[row] === cluster }), name);
    };
    const cards = () =>
      panel(
        "Clusters",
        `Each cluster's most typical pairs, and the terms that set it apart.${onRename ? " Name those that you recognise." : ""}`,
        clusterCards(data, choose, onRename && rename),
      );
    const tree = () =>
      panel(
        "Dendrogram",
        "The top of the tree of merges. Each branch has its leading cluster, and a bar of all the clusters that its pairs ended in. Choose a branch to see it on the map.",
        dendrogram(data, choose),
      );
    this.panels = [
      [h("div"), cards],
      [h("div"), () => againstRelations(data), true],
      [h("div"), tree, true],
      [h("div"), () => choiceOfK(data)],
      [h("div"), () => scoresByK(data)],
    ];
    fill(this.headline, headline(data));
    this.element = h(
      "div.stack",
      {},
      this.headline,
      this.explorer.element,
      this.panels.map(([slot]) => slot),
    );
    this.draw(this.panels);
  }

  showCut(cut: CutData): void {
    this.data.cut = cut;
    fill(this.headline, headline(this.data));
    this.explorer.reset();
    this.draw(this.panels);
  }

  private draw(panels: typeof this.panels): void {
    const { cut } = this.data;
    // While the slider moves, the panels of a cut that has been replaced are not worth drawing.
    for (const [slot, draw] of panels) inTurn(() => cut === this.data.cut && fill(slot, draw()));
  }
}
