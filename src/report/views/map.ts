// The pairs as dots in the plane, on a canvas that can be zoomed and dragged.
import { button, type Child, fill, h, onWidth, setStyles } from "./dom.js";
import { clipped, GREY } from "./parts.js";

export interface Landmark {
  /** The point that it stands on. */
  row: number;
  text: string;
  colour: string;
}

export interface MapContent {
  /** From 0 to 1. */
  x: ArrayLike<number>;
  y: ArrayLike<number>;
  colour(row: number): string;
  describe(row: number): Child;
  /** In order of importance: one that would cover an earlier one is left out. */
  landmarks: Landmark[];
  /** The rows that stand out; the others are faint. Default: all. */
  chosen?: readonly number[];
}

/** A large map is drawn in several frames, each with an even sample, so it answers at once while it is dragged. */
const DOTS_PER_FRAME = 4000;
const MARGIN = 28;
const REACH = 14;
const MOST_ZOOM = 256;
const PANS: Record<string, [number, number]> = {
  ArrowLeft: [60, 0],
  ArrowRight: [-60, 0],
  ArrowUp: [0, 60],
  ArrowDown: [0, -60],
};
const ZOOMS: Record<string, number> = { "+": 1.6, "=": 1.6, "-": 1 / 1.6, "0": 0 };

export class PairMap {
  readonly element: HTMLElement;
  /** To go beside the map, where they hide no dot. */
  readonly buttons: HTMLElement;
  private readonly canvas = h("canvas", {
    tabindex: 0,
    role: "application",
    "aria-label":
      "Map of the pairs. The arrow keys move it, plus and minus zoom. The table beside it lists the same pairs.",
  });
  private readonly labels = h("div.landmarks", { "aria-hidden": true });
  private readonly ring = h("div.ring", { hidden: true });
  private readonly tip = h("div.tip", { hidden: true, role: "tooltip" });
  private content?: MapContent;
  private size = [0, 0];
  private zoom = 1;
  /** Where the map's top left corner is, in pixels. */
  private corner = [0, 0];
  private frame = 0;

  constructor() {
    const zoomButton = (key: string, text: string, name: string) =>
      button(text, () => this.zoomBy(ZOOMS[key]), { "aria-label": name, title: name });
    const buttons = [
      zoomButton("+", "+", "Zoom in"),
      zoomButton("-", "−", "Zoom out"),
      zoomButton("0", "↺", "Show all"),
    ];
    this.element = h("div.map", {}, this.canvas, this.labels, this.ring, this.tip);
    this.buttons = h("div.zoom", {}, buttons);
    this.listen();
    onWidth(this.element, (width) => {
      this.size = [width, this.element.clientHeight];
      [this.canvas.width, this.canvas.height] = this.size.map((side) => Math.round(side * devicePixelRatio));
      this.zoomBy(0);
    });
  }

  show(content: MapContent): void {
    const isNewChoice = content.chosen !== this.content?.chosen;
    this.content = content;
    if (isNewChoice && content.chosen?.length) this.moveTo(content.chosen);
    else this.redraw();
  }

  /** Rings a pair and describes it. */
  point(row: number | undefined): void {
    const [left, top] = row === undefined ? [-1, -1] : [this.left(row), this.top(row)];
    this.ring.hidden = this.tip.hidden = !this.inSight(left, top);
    if (row === undefined || !this.content) return;
    fill(this.tip, this.content.describe(row));
    setStyles(this.ring, { left, top, background: this.content.colour(row) });
    const tipLeft = Math.max(4, Math.min(left - this.tip.offsetWidth / 2, this.size[0] - this.tip.offsetWidth - 4));
    setStyles(this.tip, { left: tipLeft, top: top > 90 ? top - this.tip.offsetHeight - 12 : top + 14 });
  }

  private left(row: number): number {
    return this.corner[0] + this.zoom * (MARGIN + (this.content as MapContent).x[row] * (this.size[0] - 2 * MARGIN));
  }

  private top(row: number): number {
    return this.corner[1] + this.zoom * (MARGIN + (this.content as MapContent).y[row] * (this.size[1] - 2 * MARGIN));
  }

  private inSight(left: number, top: number): boolean {
    return left >= 0 && top >= 0 && left <= this.size[0] && top <= this.size[1];
  }

  private listen(): void {
    const { canvas } = this;
    const hover = (event: PointerEvent): void => this.point(this.nearest(event.offsetX, event.offsetY));
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      hover(event);
    };
    canvas.onpointermove = (event) => {
      if (event.buttons && this.zoom > 1) this.moveBy(event.movementX, event.movementY);
      else hover(event);
    };
    canvas.onpointerleave = (event) => event.pointerType === "mouse" && this.point(undefined);
    canvas.ondblclick = (event) => this.zoomBy(2, [event.offsetX, event.offsetY]);
    // The wheel alone scrolls the page. A pinch on a touchpad arrives as the wheel with Control.
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoomBy(2 ** Math.max(-0.5, Math.min(0.5, -event.deltaY / 60)), [event.offsetX, event.offsetY]);
    };
    canvas.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (Object.hasOwn(PANS, event.key)) this.moveBy(...PANS[event.key]);
      else if (Object.hasOwn(ZOOMS, event.key)) this.zoomBy(ZOOMS[event.key]);
      else return;
      event.preventDefault();
    };
  }

  private nearest(left: number, top: number): number | undefined {
    const { x = [], chosen } = this.content ?? {};
    let [best, least]: [number | undefined, number] = [undefined, REACH * REACH];
    for (let i = 0; i < (chosen ?? x).length; i++) {
      const row = chosen ? chosen[i] : i;
      const distance = (this.left(row) - left) ** 2 + (this.top(row) - top) ** 2;
      if (distance < least) [best, least] = [row, distance];
    }
    return best;
  }

  private zoomBy(factor: number, centre = this.size.map((side) => side / 2)): void {
    const zoom = Math.max(1, Math.min(MOST_ZOOM, this.zoom * factor));
    const [right, down] = centre.map((at, i) => (at - this.corner[i]) * (1 - zoom / this.zoom));
    this.zoom = zoom;
    this.element.classList.toggle("zoomed", zoom > 1);
    this.moveBy(right, down);
  }

  /** Brings the rows into the middle, and zooms out as far as it takes to show them all. */
  private moveTo(rows: readonly number[]): void {
    const extents = () =>
      [this.left, this.top].map((axis) => {
        const places = rows.map(axis, this);
        return [Math.min, Math.max].map((pick) => places.reduce((a, b) => pick(a, b)));
      });
    if (this.zoom > 1) {
      this.zoomBy(Math.min(1, ...extents().map(([from, to], i) => (this.size[i] - 2 * MARGIN) / (to - from))));
    }
    const [right, down] = this.zoom > 1 ? extents().map(([from, to], i) => (this.size[i] - from - to) / 2) : [0, 0];
    this.moveBy(right, down);
  }

  private moveBy(...shift: [number, number]): void {
    this.corner = shift.map((by, i) => Math.min(0, Math.max(this.size[i] * (1 - this.zoom), this.corner[i] + by)));
    this.redraw();
  }

  private redraw(): void {
    const { content } = this;
    if (!content || !this.size[0]) return;
    this.point(undefined);
    cancelAnimationFrame(this.frame);
    const frames = this.paint(content);
    const next = (): void => {
      const { done } = frames.next();
      this.canvas.ariaBusy = String(!done);
      if (!done) this.frame = requestAnimationFrame(next);
    };
    this.frame = requestAnimationFrame(next);
  }

  /** Yields after each frame's share of the dots. */
  private *paint({ x, colour, chosen, landmarks }: MapContent): Generator<void> {
    const context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    const [width, height] = this.size;
    context.reset();
    context.scale(this.canvas.width / width, this.canvas.height / height);
    this.placeLandmarks(landmarks);
    const radiusFor = (dots: number): number =>
      Math.max(1.1, Math.min(5, 0.25 * Math.sqrt((width * height * this.zoom) / dots)));
    const dot = (row: number, radius: number, paint: string): void => {
      const [left, top] = [this.left(row), this.top(row)];
      if (!this.inSight(left, top)) return;
      context.fillStyle = paint;
      context.beginPath();
      context.arc(left, top, radius, 0, 2 * Math.PI);
      context.fill();
    };
    const all = x.length;
    const frames = Math.ceil((all + (chosen?.length ?? 0)) / DOTS_PER_FRAME);
    const [small, large] = [radiusFor(all), radiusFor(Math.min(all, 8 * (chosen?.length ?? all)))];
    for (let frame = 0; frame < frames; frame++) {
      if (frame) yield;
      context.globalAlpha = chosen ? 0.13 : 0.75;
      context.globalCompositeOperation = chosen ? "destination-over" : "source-over";
      for (let row = frame; row < all; row += frames) dot(row, small, chosen ? GREY : colour(row));
      if (!chosen) continue;
      context.globalAlpha = 0.9;
      context.globalCompositeOperation = "source-over";
      for (let i = frame; i < chosen.length; i += frames) dot(chosen[i], large, colour(chosen[i]));
    }
  }

  private placeLandmarks(landmarks: Landmark[]): void {
    const placed: (Landmark & { left: number; top: number; half: number })[] = [];
    for (const landmark of landmarks) {
      const half = Math.min(75, 11 + 3.6 * landmark.text.length);
      const [at, below] = [this.left(landmark.row), this.top(landmark.row)];
      // Above its point, so that a tight group is not hidden by its own label.
      const top = Math.max(12, below - 17);
      const left = Math.max(half, Math.min(this.size[0] - half, at));
      const covers = placed.some(
        (other) => Math.abs(other.top - top) < 24 && Math.abs(other.left - left) < half + other.half,
      );
      if (this.inSight(at, below) && !covers) placed.push({ ...landmark, left, top, half });
    }
    fill(
      this.labels,
      placed.map(({ left, top, text, colour }) =>
        h("span", { style: { left, top, "--colour": colour } }, clipped(text)),
      ),
    );
  }
}
