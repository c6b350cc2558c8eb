import { renameOptions } from "../util/rules.js";

/** The control that sets each option. */
const CONTROLS: Record<string, string> = {
  vectors: "vectors (“Choose vectors…”)",
  contextVectors: "“Choose vectors…”, picking both files at once",
  vectorWords: "“Choose vectors…”, picking both files at once",
  terms: "“Names for terms…”",
  measure: "“Measure”",
  k: "“Clusters”",
};

/** A message of the library, with controls in place of its options, and without advice that the page cannot follow. */
export function withControls(message: string): string {
  const sentences = renameOptions(message, (name) => CONTROLS[name] ?? `\0${name}`).split(/(?<=\.) (?=[A-Z\0“])/);
  return sentences
    .filter((sentence, i) => !i || !sentence.includes("\0"))
    .join(" ")
    .replaceAll("\0", "")
    .replace(/\bhf:\S+ for [^,]+, or /g, "");
}
