import { lineError } from "../text.js";

/** JSON-LD is expanded by recursion. */
const MAX_DEPTH = 250;

/** In valid JSON, the lines of the objects inside `depth` brackets, by the key of the array that holds them. */
export function objectLines(text: string, depth: number, name: string): Map<string, number[]> {
  const lines = new Map<string, number[]>();
  let [line, level, key] = [1, 0, ""];
  for (let at = 0; at < text.length; at++) {
    const letter = text[at];
    if (letter === "\n") line++;
    else if (letter === '"') {
      const start = ++at;
      while (text[at] !== '"') at += text[at] === "\\" ? 2 : 1;
      if (level === depth - 1) key = text.slice(start, at);
    } else if (letter === "{" || letter === "[") {
      if (level === MAX_DEPTH) throw lineError(name, line, `is nested deeper than the limit of ${MAX_DEPTH} brackets`);
      if (level++ === depth && !lines.get(key)?.push(line)) lines.set(key, [line]);
    } else if (letter === "}" || letter === "]") level--;
  }
  return lines;
}
