// The JavaScript peers have no readers of their own, so they get relvec's.
import { parseArgs } from "node:util";
import { loadVectors, readPairs } from "../../dist/index.js";

const text = { type: "string" };
const options = { vectors: text, test: text, k: { ...text, short: "k" } };
export const { values: flags, positionals: inputs } = parseArgs({ options, allowPositionals: true });

/** Each file's pairs, with a `head` and a `tail` vector for each. */
export async function readAll(...paths) {
  const vectors = await loadVectors(flags.vectors);
  const files = await Promise.all(paths.map((path) => readPairs(path)));
  return files.map((pairs) =>
    pairs.map(({ head, tail, relation }) => ({ head: vectors.get(head), tail: vectors.get(tail), relation })),
  );
}

export async function timed(work) {
  const start = performance.now();
  const answer = await work();
  console.log(JSON.stringify({ ...answer, seconds: { total: (performance.now() - start) / 1000 } }));
}
