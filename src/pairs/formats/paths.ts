// A taxonomy as paths from the root: `Animals > Pets > Cats`. Each term is paired with its parent.
import { count, quote } from "../../util/text.js";
import { RDFS } from "../graph/iris.js";
import { graphReader } from "../graph/pairs.js";
import { lineError, linesOf, readBlocks } from "../text.js";
import { isPath, pathReader } from "./path-lines.js";

const MAX_LEVELS = 100;

interface Category {
  name: string;
  parent: string;
  line: number;
}

export const pathPairs = graphReader(async function* (source, store, { warn }, start) {
  const { split } = pathReader(start.lines);
  /** By their whole paths. */
  const categories = new Map<string, Category>();
  const uses = new Map<string, number>();
  for await (const block of readBlocks(source)) {
    for (const [i, raw] of linesOf(block.text).entries()) {
      const [text, line] = [raw.trim(), block.line + i];
      if (!isPath(text)) continue;
      const names = split(text);
      if (!names.every(Boolean)) throw lineError(source.name, line, `is not a path like A > B > C: ${quote(text)}`);
      if (names.length > MAX_LEVELS) throw lineError(source.name, line, `is past the limit of ${MAX_LEVELS} levels`);
      let parent = "";
      for (const name of names) {
        const path = parent ? `${parent} > ${name}` : name;
        if (!categories.has(path)) {
          categories.set(path, { name, parent, line });
          uses.set(name, (uses.get(name) ?? 0) + 1);
        }
        parent = path;
      }
    }
    yield;
  }

  // Two categories called "Accessories" are two terms, so such a term is its whole path.
  const terms = new Map([...categories].map(([path, { name }]) => [path, uses.get(name) === 1 ? name : path]));
  for (const [path, { name, parent, line }] of categories) {
    const term = terms.get(path) as string;
    if (term !== name) store.literal(term, `${RDFS}label`, { value: name }, line);
    if (parent) store.link(term, "", terms.get(parent) as string, line);
  }
  const shared = [...uses.keys()].filter((name) => uses.get(name) !== 1);
  if (shared.length) {
    const which = `${count(shared.length, "name")}, such as ${quote(shared[0])}`;
    warn(`${source.name}: categories in different places share ${which}. Each of those is written as its path.`);
  }
});
