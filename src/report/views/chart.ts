import { type PlotOptions, plot } from "@observablehq/plot";
import { fill, h, onWidth } from "./dom.js";

/** A plot that is drawn again at each new width. `description` is what a screen reader says in its place. */
export function chart(description: string, height: number, options: (width: number) => PlotOptions): HTMLElement {
  const holder = h("div.chart", { role: "img", "aria-label": description, style: { height } });
  onWidth(holder, (width) => {
    const svg = plot({ width, height, marginLeft: 46, marginTop: 26, marginBottom: 38, ...options(width) });
    // A strict content security policy refuses Plot's own style element, so its rules are in our style sheet.
    svg.querySelector("style")?.remove();
    fill(holder, svg);
  });
  return holder;
}

/** Ticks for an axis of whole numbers. */
export function wholeTick(value: number): string {
  return Number.isInteger(value) ? String(value) : "";
}
