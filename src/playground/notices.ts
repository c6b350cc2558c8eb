// What the page has to tell or ask, apart from results.

import { byId } from "../report/views/dom.js";

/** An empty message takes the notice away. */
function show(id: string, message: string): void {
  byId(`${id}-text`).textContent = message;
  byId(id).hidden = !message;
}

export const showError = (message: string): void => show("error", message);
export const showNote = (message: string): void => show("note", message);

/** Says whether there was anything to dismiss. */
export function dismissNotices(): boolean {
  const shown = ["error", "note"].filter((id) => !byId(id).hidden);
  for (const id of shown) show(id, "");
  return shown.length > 0;
}

/** Resolves to whether the user pressed the button that says `yes`. */
export function confirm(question: string, consequence: string, yes: string): Promise<boolean> {
  const dialog = byId<HTMLDialogElement>("question");
  byId("question-title").textContent = question;
  byId("question-text").textContent = consequence;
  byId("question-yes").textContent = yes;
  byId("question-yes").onclick = () => dialog.close("yes");
  byId("question-no").onclick = () => dialog.close();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
