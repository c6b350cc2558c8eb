// The library's messages, in the page's terms.

import { renameOptions } from "../util/rules.js";

const IN_COLUMNS = ", under “Columns…”,";

/** The control that sets each option. */
const CONTROLS: Record<string, string> = {
  vectors: "“Choose vectors…”",
  contextVectors: "“Choose vectors…” to add the file of output vectors",
  vectorWords: "“Choose vectors…”",
  terms: "“Names for terms…”",
  columns: "“Columns…”",
  glossaryColumns: "“Columns…”",
  sheet: `“Sheet”${IN_COLUMNS}`,
  language: `“Language”${IN_COLUMNS}`,
  keepSchema: `“Keep the schema”${IN_COLUMNS}`,
  measure: "“Measure”",
  model: "“Model”",
  k: "number of clusters",
  reviewed: "The list of decisions",
};

/** Advice that is worded for a command line. */
const REWORDINGS: [RegExp, string][] = [
  [/\bhf:\S+ for [^,]+, or /g, ""],
  [/\brelvec extract\b/g, "“Documents…”"],
  [/(?<=\b[Uu]se )`vectors`(?= that)/g, "vectors"],
  [/`model: "mlp"`/g, "A neural network"],
  [/\bGive (?=`\w+`[.,])/g, "Use "],
  [/\bgive (?=`\w+`[.,])/g, "use "],
];

/** Marks an option that the page lacks, or a value that would have to be typed. */
const LACKING = "\0";

/** A message with controls in place of its options, and without advice that the page cannot follow. */
export function withControls(message: string): string {
  const reworded = REWORDINGS.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
  const renamed = renameOptions(reworded, (name, value) => {
    const control = CONTROLS[name];
    return control && value === undefined ? control : `${LACKING}${control ?? `the ${name}`}`;
  });
  return renamed
    .split(/(?<=\.) (?=[A-Z\0“])/)
    .filter((sentence, i) => !i || !(sentence.includes(LACKING) || /`relvec |NODE_OPTIONS/.test(sentence)))
    .join(" ")
    .replaceAll(LACKING, "")
    .replace(/(?<=”),(?=\.)/g, "");
}

/** Whether a message is about how a table is to be read. */
export function asksForColumns(message: string): boolean {
  return /`(columns|glossaryColumns|sheet|keepSchema)[`:]/.test(message);
}
