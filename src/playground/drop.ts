// The ways in which files reach the page.

import { byId } from "../report/views/dom.js";
import { dismissNotices, showError } from "./notices.js";

/** The button `id` opens the file input `id-file`. */
export function onFiles(id: string, take: (files: File[]) => void): void {
  const input = byId<HTMLInputElement>(`${id}-file`);
  byId(id).onclick = () => input.click();
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    // The same file can then be chosen again, once it is mended.
    input.value = "";
    dismissNotices();
    if (files.length) take(files);
  };
}

/** `take` hears in which of the boxes the files fell, if any. They never replace the page. */
export function onDrop(boxes: HTMLElement[], take: (files: File[], box?: HTMLElement) => void): void {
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
    dismissNotices();
    const items = [...(event.dataTransfer?.items ?? [])];
    const folder = items.map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
    if (folder) showError(`${folder.name} is a folder. Open it, and drop its files.`);
    else take(files, boxAt(event));
  });
}
