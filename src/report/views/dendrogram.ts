// The top of the tree. Beside each branch stand its size, the clusters that its pairs went to, and some of those pairs.
import { axisX, dot, gridX, link } from "@observablehq/plot";
import { type HierarchyLink, type HierarchyNode, hierarchy } from "d3-hierarchy";
import { count } from "../../util/text.js";
import type { ClusterData } from "../data/cluster.js";
import type { Fork } from "../data/tree.js";
import { percent } from "../wording.js";
import { chart } from "./chart.js";
import { button, h } from "./dom.js";
import { type Choose, clusterTitle } from "./explorer.js";
import { rowPair } from "./pairs.js";
import { bar, colourOf } from "./parts.js";

const AXIS = 42;
const EXAMPLES = 3;
/** Further examples are added while the line has room, in characters. */
const LINE = 64;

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
    const length = (row: number): number =>
      pairs.terms[pairs.heads[row]].length + pairs.terms[pairs.tails[row]].length + 5;
    while (examples.length > 1 && examples.reduce((sum, row) => sum + length(row), 0) > LINE) examples.pop();
    return { size: rows.length, mix, examples };
  });
}

export function dendrogram(data: ClusterData, choose: Choose): HTMLElement {
  const { pairs, cut, branchOf } = data;
  const root = hierarchy(data.root);
  const rows = root.leaves().length;
  const branches = describeBranches(data, rows);
  const largest = Math.max(...branches.map(({ size }) => size));

  /** A line has a cluster's colour if that cluster leads in every branch below it. */
  const stroke = ({ target }: HierarchyLink<Fork>): string => {
    const leaders = new Set(target.leaves().map(({ data }) => branches[data.branch as number].mix[0][0]));
    return leaders.size === 1 ? colourOf([...leaders][0]) : "var(--faint)";
  };
  /** A branch ends beside its row, which is as tall as its names need. */
  const levelOf = ({ children, data }: HierarchyNode<Fork>): number => {
    if (children) return (levelOf(children[0]) + levelOf(children[1])) / 2;
    const { offsetTop, offsetHeight } = list.children[data.branch as number] as HTMLElement;
    return offsetTop + offsetHeight / 2;
  };
  const forks = root.descendants().filter(({ children }) => children);
  const lowest = Math.min(root.data.height, ...forks.map(({ data }) => data.height));
  const floor = lowest - (0.12 * (root.data.height - lowest) || 0.01);
  const drawing = chart(`Dendrogram of the ${count(rows)} top branches`, 0, (width) => ({
    height: list.offsetHeight,
    marginTop: AXIS,
    marginBottom: 0,
    marginLeft: 14,
    marginRight: 0,
    x: { domain: [root.data.height, floor] },
    y: { type: "identity", axis: null },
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
        y1: ({ source }) => levelOf(source),
        x2: ({ target }) => (target.children ? target.data.height : floor),
        y2: ({ target }) => levelOf(target),
        curve: "step-before",
        stroke,
        strokeWidth: 2,
        strokeLinejoin: "round",
      }),
      dot(forks, { x: ({ data }) => data.height, y: levelOf, r: 2.5, fill: "var(--muted)" }),
    ],
  }));

  const list: HTMLElement = h(
    "div.branches",
    { style: { "padding-top": AXIS } },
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
          examples.map((row) => rowPair(pairs, row)),
        ),
      ];
      const title = leaders
        .map(([cluster, part]) => `${clusterTitle(cut, cluster)}: ${percent(part / size)}`)
        .join("\n");
      return button(content, () => choose(`A branch of cluster ${mix[0][0] + 1}`, (row) => branchOf[row] === i), {
        title,
      });
    }),
  );
  return h("div.dendrogram", {}, drawing, list);
}
