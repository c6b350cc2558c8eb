// Every element is made here, and no markup is ever parsed, so users' text can only become text.

export type Child = Node | string | false | undefined | readonly Child[];

type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown) | Styles>;
type Styles = Record<string, string | number>;

function flatten(children: readonly Child[]): (Node | string)[] {
  return (children as unknown[]).flat(Infinity).filter(Boolean) as (Node | string)[];
}

/** `tag.class.class`. A function is a listener, such as `onclick`; `style` is an object of CSS properties. */
export function h<T extends keyof HTMLElementTagNameMap>(
  selector: T | `${T}.${string}`,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[T] {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag as T);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value as EventListener);
    else if (typeof value === "object") setStyles(element, value);
    else if (value === undefined) continue;
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else element.setAttribute(name, String(value));
  }
  element.append(...flatten(children));
  return element;
}

/** Numbers are pixels. A strict content security policy refuses the `style` attribute, but allows this. */
export function setStyles(element: HTMLElement, styles: Styles): void {
  for (const [name, value] of Object.entries(styles)) {
    element.style.setProperty(name, typeof value === "number" ? `${value}px` : value);
  }
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...flatten(children));
}

export function button(label: Child, onclick: () => unknown, attributes: Attributes = {}): HTMLButtonElement {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** Buttons of which one is pressed, at first the first. */
export function toggle<T extends string>(
  label: string,
  choices: readonly T[],
  choose: (choice: T) => void,
): HTMLElement {
  const press = (chosen: number): void => {
    for (const [i, each] of buttons.entries()) each.setAttribute("aria-pressed", String(i === chosen));
    choose(choices[chosen]);
  };
  const buttons = choices.map((choice, i) => button(choice, () => press(i), { "aria-pressed": i === 0 }));
  return h("div.toggle", { role: "group", "aria-label": label }, buttons);
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

let turns = Promise.resolve();

/** Runs `work` once a frame has been drawn since the work before it, so that many views never make one long task. */
export function inTurn(work: () => void): Promise<void> {
  const afterFrame = () =>
    new Promise((resolve) => {
      // A hidden tab draws no frames.
      setTimeout(resolve, 100);
      requestAnimationFrame(() => setTimeout(resolve));
    });
  turns = turns.then(afterFrame).then(work).catch(reportError);
  return turns;
}

/** Calls `draw` in its turn when the element is first laid out, and whenever its width changes. */
export function onWidth(element: HTMLElement, draw: (width: number) => void): void {
  let drawn = 0;
  const redraw = (): void => {
    const width = element.clientWidth;
    if (!width || width === drawn) return;
    drawn = width;
    draw(width);
  };
  new ResizeObserver(() => {
    if (element.clientWidth && element.clientWidth !== drawn) inTurn(redraw);
  }).observe(element);
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Panels that fill in one after another, each in its own turn. */
export function stack(...panels: (() => Child)[]): HTMLElement {
  const element = h("div.stack");
  for (const panel of panels) inTurn(() => element.append(...flatten([panel()])));
  return element;
}
