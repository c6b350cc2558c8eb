// The boxes that take pairs and vectors.

import { byId, fill, h } from "../report/views/dom.js";
import { term, warningList } from "../report/views/parts.js";
import { count } from "../util/text.js";
import { type Ask, cancelWork, job } from "./jobs.js";
import type { Loaded } from "./workbench.js";

const VECTOR_FILE = /\.(bin|vec|npy|vocab)(\.gz)?$/i;

/** A button that opens the file input after it. */
function onFiles(id: string, take: (files: File[]) => void): void {
  const input = byId<HTMLInputElement>(`${id}-file`);
  byId(`${id}-choose`).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.length) take([...input.files]);
    // The same file can then be chosen again, once it is mended.
    input.value = "";
  };
}

/** A file that is dropped outside both boxes goes where its name suggests, and never replaces the page. */
function onDrop(takePairs: (files: File[]) => void, takeVectors: (files: File[]) => void): void {
  const boxes = [byId("pairs"), byId("vectors")];
  const boxAt = ({ target }: DragEvent) => boxes.find((box) => box.contains(target as Node));
  const mark = (over?: HTMLElement): void => {
    for (const box of boxes) box.classList.toggle("over", box === over);
  };
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    mark(boxAt(event));
  });
  addEventListener("dragleave", () => mark());
  addEventListener("drop", (event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (!files.length) return;
    event.preventDefault();
    mark();
    const box = boxAt(event) ?? boxes[Number(VECTOR_FILE.test(files[0].name))];
    (box === boxes[0] ? takePairs : takeVectors)(files);
  });
}

/** `onChange` hears of the pairs whenever they, or the way that their terms become vectors, have changed. */
export function setUpInputs(onChange: (pairs: Loaded) => void): void {
  let pairs: Loaded | undefined;
  const load = (title: string, work: (ask: Ask) => Promise<void>): void => {
    const change = async (ask: Ask): Promise<void> => {
      await work(ask);
      cancelWork();
      if (pairs) onChange(pairs);
    };
    cancelWork();
    job(title, change, { loading: true });
  };
  const describe = (id: string, name: string, ...facts: (string | false)[]): void =>
    fill(byId(`${id}-state`), h("strong", {}, term(name)), h("span", {}, facts.filter(Boolean).join(", ")));

  const takePairs = ([file, ...more]: File[]): void =>
    load("Reading pairs", async (ask) => {
      if (more.length) throw new Error("Give one file of pairs at a time.");
      pairs = await ask("loadPairs", file);
      describe(
        "pairs",
        pairs.name,
        count(pairs.pairs, "pair"),
        pairs.relations > 0 && count(pairs.relations, "relation"),
      );
      fill(byId("pairs-warnings"), warningList(pairs.warnings));
      byId("paste").hidden = true;
    });
  const builtin = [...byId("vectors-state").childNodes];
  const takeVectors = (files: File[]): void =>
    load("Reading vectors", async (ask) => {
      const dimensions = await ask("loadVectors", files);
      if (dimensions) describe("vectors", files.map(({ name }) => name).join(", "), count(dimensions, "dimension"));
      else fill(byId("vectors-state"), builtin);
      byId("builtin").hidden = !dimensions;
    });
  const takeTerms = ([file]: File[]): void =>
    load("Reading names", async (ask) => {
      const names = await ask("loadTerms", file);
      fill(byId("terms-clear"), names !== undefined && term(`${file.name}: ${count(names, "name")}`));
      byId("terms-clear").hidden = names === undefined;
    });
  const takeText = (text: string): void => takePairs([new File([text], "pasted text")]);

  onFiles("pairs", takePairs);
  onFiles("vectors", takeVectors);
  onFiles("terms", takeTerms);
  onDrop(takePairs, takeVectors);
  byId("sample").onclick = () => takePairs([]);
  byId("builtin").onclick = () => takeVectors([]);
  byId("terms-clear").onclick = () => takeTerms([]);
  byId("paste-open").onclick = () => {
    byId("paste").hidden = !byId("paste").hidden;
    byId("paste-text").focus();
  };
  byId("paste-use").onclick = () => takeText(byId<HTMLTextAreaElement>("paste-text").value);
  addEventListener("paste", ({ target, clipboardData }) => {
    // Once there are pairs, a stray paste must not replace the work on them.
    if (pairs || (target as Element).matches("input, textarea")) return;
    const text = clipboardData?.getData("text/plain");
    if (text) takeText(text);
  });
}
