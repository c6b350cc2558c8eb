// The top of the tree. Beside each branch stand its size, the clusters that its pairs went to, and some of those pairs.
import { axisX, dot, gridX, link } from "@observablehq/plot";
import { cluster, type HierarchyPointLink, hierarchy } from "d3-hierarchy";
import { count } from "../../util/text.js";
import type { ClusterData } from "../data/cluster.js";
import type { Fork } from "../data/tree.js";
import { percent } from "../wording.js";
import { chart } from "./chart.js";
import { button, h } from "./dom.js";
import { type Choose, clusterTitle } from "./explorer.js";
import { bar, colourOf, pair } from "./parts.js";

const ROW = 26;
const AXIS = 42;
const EXAMPLES = 3;

interface Branch {
  size: number;
  /** Each cluster's number of pairs, the most first. */
  mix: [cluster: number, size: number][];
  examples: number[];
}

function describeBranches({ branchOf, cut, pairs }: ClusterData, branches: number): Branch[] {
  const members = Array.from({ length: branches }, (): number[] => []);
  for (const row of cut.order) members[branchOf[row]].push(row);
  return members.map((rows) => {
    const sizes = new Map<number, number>();
    for (const row of rows) sizes.set(cut.labels[row], (sizes.get(cut.labels[row]) ?? 0) + 1);
    const mix = [...sizes].sort((a, b) => b[1] - a[1]);
    const leaders = new Set(mix.filter(([, size]) => 2 * size >= mix[0][1]).map(([cluster]) => cluster));
    const examples: number[] = [];
    for (const row of rows) {
      const alike = (other: number): boolean =>
        pairs.heads[other] === pairs.heads[row] || pairs.tails[other] === pairs.tails[row];
      if (leaders.has(cut.labels[row]) && !examples.some(alike) && examples.push(row) === EXAMPLES) break;
    }
    return { size: rows.length, mix, examples };
  });
}

export function dendrogram(data: ClusterData, choose: Choose): HTMLElement {
  const { pairs, cut, branchOf } = data;
  const tree = hierarchy(data.root);
  const rows = tree.leaves().length;
  const root = cluster<Fork>()
    .size([rows, 1])
    .separation(() => 1)(tree);
  const branches = describeBranches(data, rows);
  const largest = Math.max(...branches.map(({ size }) => size));

  /** A line has a cluster's colour if that cluster leads in every branch below it. */
  const stroke = ({ target }: HierarchyPointLink<Fork>): string => {
    const leaders = new Set(target.leaves().map(({ data }) => branches[data.branch as number].mix[0][0]));
    return leaders.size === 1 ? colourOf([...leaders][0]) : "var(--faint)";
  };
  const forks = root.descendants().filter(({ children }) => children);
  const lowest = Math.min(root.data.height, ...forks.map(({ data }) => data.height));
  const floor = lowest - (0.12 * (root.data.height - lowest) || 0.01);
  const drawing = chart(`Dendrogram of the ${count(rows)} top branches`, AXIS + rows * ROW, (width) => ({
    marginTop: AXIS,
    marginBottom: 0,
    marginLeft: 14,
    marginRight: 0,
    x: { domain: [root.data.height, floor] },
    y: { domain: [rows, 0], axis: null },
    marks: [
      gridX({ ticks: width / 110 }),
      axisX({
        anchor: "top",
        ticks: width / 110,
        label: "Distance",
        labelAnchor: "left",
        labelArrow: "left",
        tickSize: 0,
      }),
      link(root.links(), {
        x1: ({ source }) => source.data.height,
        y1: ({ source }) => source.x,
        x2: ({ target }) => (target.children ? target.data.height : floor),
        y2: ({ target }) => target.x,
        curve: "step-before",
        stroke,
        strokeWidth: 2,
        strokeLinejoin: "round",
      }),
      dot(forks, { x: ({ data }) => data.height, y: "x", r: 2.5, fill: "var(--muted)" }),
    ],
  }));

  const list = h(
    "div.branches",
    { style: { "padding-top": AXIS, "--row": ROW } },
    branches.map(({ size, mix, examples }, i) => {
      const leaders = mix.slice(0, 6);
      const rest = size - leaders.reduce((total, [, part]) => total + part, 0);
      const content = [
        h("span.number", { style: { "--colour": colourOf(mix[0][0]) } }, String(mix[0][0] + 1)),
        bar([...leaders, [-1, rest]].map(([cluster, part]) => [part / largest, colourOf(cluster)])),
        h("span.size", {}, count(size)),
        h(
          "span.examples",
          {},
          examples.map((row) => pair(pairs.terms[pairs.heads[row]], pairs.terms[pairs.tails[row]])),
        ),
      ];
      const title = leaders
        .map(([cluster, part]) => `${clusterTitle(cut, cluster)}: ${percent(part / size)}`)
        .join("\n");
      return button(content, () => choose(`Branch ${i + 1}`, (row) => branchOf[row] === i), { title });
    }),
  );
  return h("div.dendrogram", {}, drawing, list);
}
