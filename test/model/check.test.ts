import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { evaluate, loadModel, loadVectors, RelvecError } from "../../src/index.js";
import { decodeModel, encodeModel, FORMAT_VERSION } from "../../src/model/file.js";
import { rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";

const read = (version, name) => readFileSync(new URL(`../classify/models/${version}/${name}`, import.meta.url));
const vectors = await loadVectors(read(1, "vectors.txt"));
const files = Array.from({ length: FORMAT_VERSION }, (_, i) =>
  Object.keys(JSON.parse(read(i + 1, "answers.json"))).map((kind) => read(i + 1, `${kind}.model`)),
).flat();

/** Each [holder, key] in a description. Of a list, only the first few. */
function places(value) {
  if (typeof value !== "object" || !value || ArrayBuffer.isView(value)) return [];
  const keys = Array.isArray(value) ? Object.keys(value).slice(0, 2) : Object.keys(value);
  return keys.flatMap((key) => [[value, key], ...places(value[key])]);
}

const VALUES = [
  undefined,
  null,
  true,
  false,
  0,
  1,
  -1,
  0.5,
  7,
  3e4,
  2 ** 31,
  1e300,
  "",
  "9",
  "graph",
  "mlp",
  [],
  {},
  [[]],
];
const ELEMENTS = [Number.NaN, Infinity, -Infinity, -1, -2, 24, 2 ** 31 - 1, 1e20, -3e38];
const CHANGES = [
  ...VALUES.map((value) => () => value),
  ...ELEMENTS.map((value) => (old, at) => old.with(at % old.length, value)),
  ...ELEMENTS.map((value) => (old) => old.map(() => value)),
  (old) => old + 1,
  (old) => old.slice(1),
  (old) => old.slice(0, old.length >> 1),
  (old) => old.constructor.from([...old, ...old]),
  (old) => Float64Array.from(old),
  (old) => [...old],
];

function changed(bytes, changes) {
  const content = decodeModel(bytes, "");
  for (const [place, change, at] of changes) {
    const all = places(content);
    const [holder, key] = all[place % all.length];
    try {
      holder[key] = CHANGES[change](holder[key], at);
    } catch {
      // That change does not apply to a value of this type.
      holder[key] = structuredClone(VALUES[at % VALUES.length]);
    }
  }
  return encodeModel(content);
}

async function use(bytes) {
  const model = await loadModel(bytes, { vectors });
  const pairs = vectors.words.map((head, i) => ({
    head,
    tail: vectors.words[i + 1] ?? "qqzzx",
    relation: model.relations[0],
  }));
  const rows = await model.predict(pairs, { eitherOrder: true, top: 2 });
  await evaluate(model, pairs, { threads: 1 });
  model.toBytes();
  return rows;
}

test("a file with a right checksum and wrong content is refused, or gives probabilities", async () => {
  const change = fc.tuple(fc.nat(9999), fc.nat(CHANGES.length - 1), fc.nat(9999));
  const outcomes = { refused: 0, answered: 0 };
  const check = async (file, changes) => {
    const rows = await use(changed(files[file], changes)).catch((error) => {
      if (!(error instanceof RelvecError)) throw error;
    });
    outcomes[rows ? "answered" : "refused"]++;
    const values = (rows ?? []).flatMap((row) => [row.probability, row.probability2, row.plausibility]);
    assert.ok(values.every((value) => value === undefined || (value >= 0 && value < 1.001)));
  };
  const cases = [fc.nat(files.length - 1), fc.array(change, { minLength: 1, maxLength: 2 })];
  await fc.assert(fc.asyncProperty(...cases, check), { ...seeded(600), unbiased: true });
  assert.ok(outcomes.refused > 300 && outcomes.answered > 10, JSON.stringify(outcomes));
});

test("a refusal names the part that is wrong", async () => {
  const content = decodeModel(read(1, "mlp.model"), "");
  content.fitted.arrays.graphHeads[0] = content.terms.length;
  await rejects(loadModel(encodeModel(content), { vectors }), /is damaged: its array graphHeads is wrong/);
});

test("arrays cannot take more memory than the file has bytes", async () => {
  const entry = (at, length) => ({ $type: "f64", at, length });
  const overlapping = Object.fromEntries(Array.from({ length: 99 }, (_, i) => [`a${i}`, entry(8 * i, 900)]));
  for (const content of [{ a: entry(0, 2 ** 31) }, { a: entry(-8, 1) }, { a: entry(8000, 1) }, overlapping]) {
    const bytes = encodeModel({ ...content, room: new Uint8Array(8000) });
    assert.is(Buffer.from(bytes).readUInt32LE(12), crc32(bytes.subarray(16)));
    await rejects(loadModel(bytes, { vectors }), /description cannot be read/);
  }
});

test.run();
