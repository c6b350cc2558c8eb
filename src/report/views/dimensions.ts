import { pointerX, ruleX, ruleY, text, tip } from "@observablehq/plot";
import type { Dimension as RankedDimension } from "../../tasks/explain.js";
import { capital } from "../wording.js";
import { chart, wholeTick } from "./chart.js";
import { type Child, h } from "./dom.js";
import { colourOf, panel } from "./parts.js";

type Dimension = Pick<RankedDimension, "side" | "dimension" | "weight">;

const LABELLED = 8;

export const sideColour = (side: Dimension["side"]): string => colourOf(side === "head" ? 0 : 4);

/** From the head's weights followed by the tail's: the heaviest first. */
function ranked(weights: number[]): Dimension[] {
  const half = weights.length / 2;
  return weights
    .map((weight, i): Dimension => ({ side: i < half ? "head" : "tail", dimension: i % half, weight }))
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight));
}

export function dimensionsPanel(weights: number[], explanation: string): Child {
  if (!weights.some(Boolean)) return false;
  const all = ranked(weights);
  const size = weights.length / 2;
  const domain = [Math.min, Math.max].map((pick) => weights.reduce((a, b) => pick(a, b), 0));
  const place = { x: "dimension", y: "weight" };
  const title = ({ side, dimension, weight }: Dimension): string =>
    `${capital(side)} dimension ${dimension}\nWeight: ${weight}`;
  const plotOf = (side: Dimension["side"]) => {
    const own = all.filter((each) => each.side === side);
    const description = `Weight of each dimension of the ${side}. The heaviest is dimension ${own[0].dimension}.`;
    return chart(description, 190, (width) => {
      const near = (a: Dimension, b: Dimension): boolean => (Math.abs(a.dimension - b.dimension) * width) / size < 30;
      const labels = own
        .slice(0, LABELLED)
        .filter((a, i) => !own.slice(0, i).some((b) => near(a, b) && a.weight * b.weight > 0));
      const label = { ...place, text: ({ dimension }: Dimension) => String(dimension), fill: "var(--text)" };
      return {
        marginTop: 34,
        x: { label: "Dimension", domain: [-1, size], tickFormat: wholeTick },
        y: {
          label: `${capital(side)} vector`,
          labelArrow: false,
          domain,
          grid: true,
          ticks: 4,
          insetTop: 6,
          insetBottom: domain[0] ? 16 : 0,
        },
        marks: [
          ruleX(own, {
            ...place,
            stroke: sideColour(side),
            strokeWidth: Math.max(0.6, Math.min(14, (0.6 * width) / size)),
          }),
          ruleY([0], { stroke: "var(--faint)" }),
          text(
            labels.filter(({ weight }) => weight > 0),
            { ...label, dy: -8 },
          ),
          text(
            labels.filter(({ weight }) => weight < 0),
            { ...label, dy: 8 },
          ),
          tip(own, pointerX({ ...place, title })),
        ],
      };
    });
  };
  return panel(
    "Weight of each dimension",
    `${explanation} Dimensions count from 0.`,
    h("div", {}, plotOf("head"), plotOf("tail")),
  );
}
