// The small pieces that every view is made of.

import type { ReportHeading } from "../data/summary.js";
import { percent } from "../wording.js";
import { type Child, h, setStyles } from "./dom.js";

const HUES = [
  ...["#4379e0", "#f0883a", "#2fae7c", "#e5566d", "#9a6be0", "#35b6d4"],
  ...["#d9b019", "#e277c3", "#82b440", "#a8744f", "#7f8fb5", "#178a8f"],
];
export const GREY = "#98a0ae";

/** The colour of the nth cluster or relation, on light or dark. Past the twelfth, hues step by the golden angle. */
export function colourOf(n: number): string {
  return n < 0 ? GREY : (HUES[n] ?? `oklch(${[0.6, 0.76, 0.68][n % 3]} 0.13 ${(n * 137.5) % 360})`);
}

export function decimal(value: number | undefined, digits = 3): string {
  return value === undefined ? "–" : value.toFixed(digits).replace("-", "−");
}

/** A long label that goes on after a name, as in "oak: a tree that…", is a definition. A list shows its start. */
const DEFINITION = /^(?=.{90})(?=.{1,55}[,:;] |.{200})(.{30,55}) /su;

/** Shows the whole of a text beside the element that was tapped, until the next tap or Escape. */
function revealOnTap(text: string) {
  const onclick = ({ clientX, clientY }: MouseEvent): void => {
    const whole = h("div.tip.whole", { popover: "auto", role: "tooltip" }, prose(text));
    whole.ontoggle = (event) => event.newState === "closed" && whole.remove();
    document.body.append(whole);
    whole.showPopover();
    const left = `clamp(4px, ${clientX - 20}px, 100% - ${whole.offsetWidth + 4}px)`;
    setStyles(whole, { left, top: scrollY + clientY + 16 });
  };
  return { title: text, onclick };
}

/** Users' text, whole and unable to change the direction of its neighbours. Identifiers wrap between their parts. */
export function prose(text: string): HTMLElement {
  const parts = text.split(/(?<=\S{6}_)(?=\S{4})|(?<=\S{3}[^\s/])(?=\/)/);
  return h(
    "bdi.term",
    {},
    parts.map((part, i) => [i > 0 && h("wbr"), part]),
  );
}

/** The name of a term, a relation or a cluster. */
export function term(text: string): HTMLElement {
  const start = DEFINITION.exec(text)?.[1];
  return start ? h("span.shortened", revealOnTap(text), prose(`${start} …`)) : prose(text);
}

/** A name where there is no room to wrap. Paths and IRIs differ at their end, so they are cut at their start. */
export function clipped(text: string): HTMLElement {
  const isPath = /^[^\s/]*\/[^\s/]*\/\S*$/.test(text);
  return h(isPath ? "span.clipped.path" : "span.clipped", revealOnTap(text), h("bdi", {}, text));
}

/** A name in so many characters, without its middle if need be: long names differ at their start or their end. */
export function elided(text: string, room: number): HTMLElement {
  const characters = [...text];
  if (characters.length <= room) return h("span.clamped", revealOnTap(text), prose(text));
  const start = Math.floor(room / 3);
  const kept = [...characters.slice(0, start), "…", ...characters.slice(start + 1 - room)];
  return h("bdi.clamped.elided", revealOnTap(text), kept.join(""));
}

export function pair(head: string, tail: string): HTMLElement {
  return h("span.pair", {}, term(head), h("span.arrow", {}, " → "), term(tail));
}

export function swatch(colour: string, label: Child): HTMLElement {
  return h("span.swatch", { style: { "--colour": colour } }, label);
}

export function legend(entries: [colour: string, label: Child][]): HTMLElement {
  return h(
    "div.legend",
    {},
    entries.map(([colour, label]) => swatch(colour, label)),
  );
}

/** A bar from 0 to 1, in one part or several. `mark` is what it has to beat. */
export function bar(parts: [share: number, colour?: string][], mark?: number): HTMLElement {
  const length = (share: number): string => percent(Math.max(0, Math.min(1, share)));
  return h(
    "span.bar",
    { "aria-hidden": true },
    parts.map(([share, background = "var(--accent)"]) => h("i", { style: { width: length(share), background } })),
    mark !== undefined && h("b", { style: { left: length(mark) } }),
  );
}

/** A number beside its bar. */
export function gauge(text: string, share: number, colour?: string, mark?: number): HTMLElement {
  return h("span.gauge", {}, h("span", {}, text), bar([[share, colour]], mark));
}

export type Figure = [name: string, value: string, note?: string];

export function figures(list: (Figure | false | undefined)[]): HTMLElement {
  const tile = ([name, value, note]: Figure) =>
    h("div", {}, h("dt", {}, name), h("dd.value", {}, value), note && h("dd", {}, note));
  return h(
    "dl.figures",
    {},
    list.map((figure) => figure && tile(figure)),
  );
}

export function panel(title: string, explanation: string, ...content: Child[]): HTMLElement {
  return h("section.panel", { "aria-label": title }, h("h2", {}, title), h("p.explanation", {}, explanation), content);
}

/** Panels side by side, where there is room. */
export function columns(...panels: Child[]): HTMLElement {
  return h("div.columns", {}, panels);
}

export function warningList(warnings: readonly string[]): Child {
  return (
    warnings.length > 0 &&
    h(
      "ul.warnings",
      { "aria-label": "Warnings" },
      warnings.map((text) => h("li", {}, text)),
    )
  );
}

export function summaryView({ facts, warnings }: ReportHeading): Child {
  return [
    h(
      "ul.facts",
      {},
      facts.map((fact) => h("li", {}, fact)),
    ),
    warningList(warnings),
  ];
}
