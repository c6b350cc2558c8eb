// Writers of every vector format, made from the formats' descriptions and not from relvec's own code.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname } from "node:path";
import { scratch } from "../support/cli.js";
import { randomValues } from "../support/random.js";

export function table(words, dimensions, seed = 1) {
  const values = randomValues(words.length * dimensions, seed);
  return words.map((word, i) => [word, [...values.subarray(i * dimensions, (i + 1) * dimensions)]]);
}

export const rowsOf = (vectors) => vectors.words.map((word) => [word, [...vectors.get(word)]]);
export const pairsOf = (...terms) => terms.map((head) => ({ head, tail: terms[0] }));

const bytes = (Type, values) => Buffer.from(Type.from(values).buffer);
const headerOf = (rows) => `${rows.length} ${rows[0][1].length}`;

export function textFile(rows, { header = true, lineEnd = "\n", separator = " " } = {}) {
  const lines = rows.map(([word, values]) => [word, ...values].join(separator));
  return Buffer.from([...(header ? [headerOf(rows)] : []), ...lines, ""].join(lineEnd));
}

export function binaryFile(rows, { lineEnd = "\n" } = {}) {
  const parts = rows.flatMap(([word, values]) => [`${word} `, bytes(Float32Array, values), lineEnd]);
  return Buffer.concat([`${headerOf(rows)}\n`, ...parts].map((part) => Buffer.from(part)));
}

export function npyHeader(type, shape, byColumn = false) {
  const text = `{'descr': '${type}', 'fortran_order': ${byColumn ? "True" : "False"}, 'shape': (${shape}), }\n`;
  return Buffer.concat([
    Buffer.from("\x93NUMPY\x01\0", "latin1"),
    bytes(Uint16Array, [text.length]),
    Buffer.from(text),
  ]);
}

export function npyFile(rows, { type = "<f4", byColumn = false } = {}) {
  const matrix = rows.map(([, values]) => values);
  const values = (byColumn ? matrix[0].map((_, column) => matrix.map((row) => row[column])) : matrix).flat();
  const data = bytes(type.endsWith("8") ? Float64Array : Float32Array, values);
  if (type[0] === ">") type.endsWith("8") ? data.swap64() : data.swap32();
  return Buffer.concat([npyHeader(type, [matrix.length, matrix[0].length], byColumn), data]);
}

export const wordList = (rows) => Buffer.from(rows.map(([word]) => `${word}\n`).join(""));

/** `ngrams` are the buckets' rows, for n-grams of 2 and 3 code points, and `output` the output matrix. */
export function fastTextFile(rows, { ngrams = [], output = rows, loss = 2, model = 2, buckets = ngrams.length } = {}) {
  const dimensions = rows[0][1].length;
  const matrix = (all, height) => [
    Buffer.of(0),
    bytes(BigInt64Array, [height, dimensions].map(BigInt)),
    bytes(
      Float32Array,
      all.flatMap(([, values]) => values),
    ),
  ];
  return Buffer.concat([
    bytes(Int32Array, [793712314, 12, dimensions, 5, 5, 1, 5, 1, loss, model, buckets, 2, 3, 100]),
    bytes(Float64Array, [1e-4]),
    bytes(Int32Array, [rows.length, rows.length, 0]),
    bytes(BigInt64Array, [100n, -1n]),
    ...rows.flatMap(([word]) => [Buffer.from(`${word}\0`), bytes(BigInt64Array, [1n]), Buffer.of(0)]),
    ...matrix([...rows, ...ngrams], rows.length + buckets),
    ...matrix(output, output.length),
  ]);
}

export async function* inChunks(content, size) {
  for (let at = 0; at < content.length; at += size) yield content.subarray(at, at + size);
}

export const contentOf = (content) =>
  typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content);

export function folderOf(files) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(`${folder}/${name}`), { recursive: true });
    if (content !== undefined) writeFileSync(`${folder}/${name}`, contentOf(content));
  }
  return folder;
}

export async function withServer(handle, work) {
  const server = createServer(handle);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return work(`http://127.0.0.1:${server.address().port}`).finally(() => server.close().closeAllConnections());
}

/** A hub whose repositories map files to their content, or to a status. A repository that is a number is all that. */
export function withHub(repositories, work) {
  const handle = ({ url }, response) => {
    const [name, file] = url.slice(1).split("/resolve/main/");
    const repository = repositories[name] ?? 401;
    const content = typeof repository === "number" ? repository : (repository[file] ?? 404);
    if (typeof content === "number") return response.writeHead(content, { "retry-after": "0" }).end();
    return response.end(contentOf(content));
  };
  return withServer(handle, (url) => {
    process.env.HF_ENDPOINT = url;
    return work(url);
  });
}

/** Gives each test of a suite an empty cache, no keys, and a hub and a service at which nothing listens. */
export function isolate(test) {
  const before = { ...process.env };
  const nowhere = "http://127.0.0.1:1";
  const variables = { HF_ENDPOINT: nowhere, HF_TOKEN: "", OPENAI_BASE_URL: nowhere, OPENAI_API_KEY: "" };
  test.before.each(() => void Object.assign(process.env, variables, { RELVEC_CACHE: scratch() }));
  test.after(() => {
    for (const name of [...Object.keys(variables), "RELVEC_CACHE"]) delete process.env[name];
    Object.assign(process.env, before);
  });
}
