import { readPairs } from "../../src/index.js";

export const bytesOf = (content) => (typeof content === "string" ? new TextEncoder().encode(content) : content);
export const triples = (pairs) => pairs.map(({ head, tail, relation }) => [head, tail, relation ?? null]);

/** Reads text or bytes as a file of this name. */
export async function read(content, { name = "pairs.txt", ...options } = {}) {
  const warnings = [];
  const pairs = await readPairs(new File([content], name), { ...options, onWarning: (text) => warnings.push(text) });
  return { pairs, rows: triples(pairs), warnings };
}

export async function* inChunks(content, size) {
  const bytes = bytesOf(content);
  for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
}

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
