import { sampleTable } from "../../generated/sample.js";
import type { Pair } from "../pair.js";

/** Some thousands of WordNet's pairs with their relations, in a random order. */
export function samplePairs(): Pair[] {
  const [, ...lines] = sampleTable.trim().split(/\r?\n/);
  return lines.map((line) => {
    const [head, tail, relation] = line.split("\t");
    return { head, tail, relation };
  });
}
