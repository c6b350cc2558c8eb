// The paths behind a suggestion, drawn between its two terms.
import type { PathStep } from "../../model/evidence.js";
import { h } from "./dom.js";
import { prose, term } from "./parts.js";

const DIRECTIONS = ["back", "alike", "forth"];

export function pathsDrawing(head: string, relation: string, tail: string, paths: PathStep[][]): HTMLElement {
  const node = (name: string) => h("div.node", {}, term(name));
  const route = (steps: PathStep[]) =>
    steps.map(({ link, direction, to }, i) => [
      h(`div.step.${DIRECTIONS[direction + 1]}`, {}, prose(link)),
      i < steps.length - 1 && node(to),
    ]);
  const suggested = h("div.route.suggested", {}, route([{ link: relation, direction: 1, to: tail }]));
  const routes = h(
    "div.routes",
    {},
    suggested,
    paths.map((steps) => h("div.route", {}, route(steps))),
  );
  const label = "The suggested edge, dashed, and the paths that speak for it";
  return h("div.paths", { role: "img", "aria-label": label }, node(head), routes, node(tail));
}
