import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { loadVectors } from "../../src/index.js";
import { embedTerms, openEmbedder } from "../../src/vectors/terms.js";
import { rejects } from "../support/assert.js";
import { scratch } from "../support/cli.js";
import { seeded } from "../support/random.js";
import { inChunks, pairsOf, rowsOf, table } from "./files.js";

const WORDS = ["route 66", "1984", 'the "car", red', "naïve", "oak", "tree", "-ing", "wheel", "leaf"];
const ROWS = WORDS.map((word, i) => [word, [i + 0.5, -1.25 * i - 0.25, i % 2 ? 2 : 0.125]]);
const MATRIX = ROWS.map(([, values]) => values);
const q = (text) => `"${text.replaceAll('"', '""')}"`;
const lines = (header, line) => [...(header ? [header] : []), ...ROWS.map(([w, v], i) => line(w, v, i)), ""].join("\n");
const json = JSON.stringify;
const keyed = (values) => Object.fromEntries(WORDS.map((word, i) => [word, values[i]]));

const WITH_WORDS = {
  "CSV with no header": lines("", (w, v) => `${q(w)},${v}`),
  "CSV with named dimensions": lines("word,x,y,z", (w, v) => `${q(w)},${v}`),
  "pandas with a named index": lines("word,0,1,2", (w, v) => `${q(w)},${v}`),
  "pandas with row numbers and the word last": lines(",0,1,2,word", (w, v, i) => `${i},${v},${q(w)}`),
  "pandas with tabs": lines("\t0\t1\t2", (w, v) => [q(w), ...v].join("\t")),
  "a count before the dimensions": lines("word,count,d0,d1,d2", (w, v) => `${q(w)},7,${v}`),
  "a count and no header": lines("", (w, v, i) => [w, 90 - i, ...v].join("\t")),
  "dimensions in another order": lines("word,d1,d10,d2", (w, [x, y, z]) => `${q(w)},${[x, z, y]}`),
  "R's write.csv": lines('"","V1","V2","V3"', (w, v) => `${q(w)},${v}`),
  "R's write.table": lines('"V1" "V2" "V3"', (w, v) => [q(w), ...v].join(" ")),
  "semicolons and decimal commas": lines(";1;2;3", (w, v) => `${q(w)};${v.join(";").replaceAll(".", ",")}`),
  "a tab, and then spaces": lines("", (w, v) => `${w}\t${v.join(" ")}`),
  "tabs with one to spare": lines("", (w, v) => [w, ...v, ""].join("\t")),
  "tabs with every cell quoted": lines("", (w, v) => [w, ...v].map((cell) => q(`${cell}`)).join("\t")),
  "a header that a spreadsheet has made decimal": lines(",0.0,1.0,2.0", (w, v) => `${q(w)},${v}`),
  "a list in a cell": lines(",text,embedding", (w, v, i) => `${i},${q(w)},"[${v.join(", ")}]"`),
  "a list after a tab": lines("", (w, v) => `${w}\t[${v.join(", ")}]`),
  "an array as NumPy prints it": lines("text,embedding", (w, v) => `${q(w)},"[ ${v.join("\n  ")} ]"`),
  "a list of NumPy's scalars": lines(
    "text,embedding",
    (w, v) => `${q(w)},"[${v.map((x) => `np.float32(${x})`).join(", ")}]"`,
  ),
  "a JSON object": JSON.stringify(keyed(MATRIX), null, 2),
  "a wrapped JSON object": json({ model: "m", vectors: keyed(MATRIX) }),
  "JSON entries": json(ROWS),
  "JSON records": json(ROWS.map(([text, embedding], id) => ({ id, embedding, text }))),
  "JSON words and a matrix": json({ words: WORDS, vectors: MATRIX }),
  "pandas' JSON by column": json(Object.fromEntries([0, 1, 2].map((j) => [j, keyed(MATRIX.map((v) => v[j]))]))),
  "pandas' JSON by column, with lists": json({ text: { ...WORDS }, embedding: { ...MATRIX } }),
  "pandas' JSON by index": json(keyed(MATRIX.map((v) => ({ ...v })))),
  "pandas' split JSON": json({ columns: [0, 1, 2], index: WORDS, data: MATRIX }),
  "JSON Lines": lines("", (word, vector) => json({ word, vector })),
  "JSON Lines with the word as the key": lines("", (w, v) => json({ [w]: v })),
};
const WITHOUT_WORDS = {
  savetxt: lines("", (_, v) => v.map((x) => x.toExponential(18)).join(" ")),
  "savetxt with a header and padding": lines("# 9 3", (_, v) => v.map((x) => x.toFixed(3).padStart(9)).join(" ")),
  "savetxt with commas": lines("", (_, v) => `${v}`),
  "pandas with no index": lines("0,1,2", (_, v) => `${v}`),
  "pandas with row numbers": lines(",0,1,2", (_, v, i) => `${i},${v}`),
  "a JSON matrix": json(MATRIX),
  "a service's answer": json({
    object: "list",
    data: MATRIX.map((embedding, index) => ({ object: "embedding", index, embedding })),
  }),
};
const vectorWords = Buffer.from(WORDS.join("\n"));
const sorted = (rows) => rows.toSorted(([a], [b]) => (a < b ? -1 : 1));

for (const [name, text] of Object.entries({ ...WITH_WORDS, ...WITHOUT_WORDS })) {
  test(`${name}: read whole, in chunks, with CRLF and a BOM, and in part`, async () => {
    const options = { onWarning: assert.unreachable, ...(name in WITHOUT_WORDS && { vectorWords }) };
    const bytes = Buffer.from(text);
    for (const source of [bytes, inChunks(bytes, 5), Buffer.from(`\ufeff${text.trimEnd().replaceAll("\n", "\r\n")}`)]) {
      assert.equal(sorted(rowsOf(await loadVectors(source, options))), sorted(ROWS));
    }
    const part = await loadVectors(bytes, { ...options, pairs: pairsOf(WORDS[2], "leaf") });
    assert.equal(rowsOf(part), [ROWS[2], ROWS[8]]);
  });
}

const load = (text, options) => loadVectors(Buffer.from(text), options);

test("numbers, quotation marks and brackets are words where they stand as words", async () => {
  for (const separator of " \t") {
    for (const words of [
      ["17", "4"],
      ['"', "a", '"b"'],
      ["[", "{"],
      ["{", ","],
      ["#", "0.5", "a"],
      [",", ";"],
    ]) {
      const rows = words.map((word, i) => [word, [i + 0.5, 0.25]]);
      assert.equal(rowsOf(await load(rows.map((row) => row.flat().join(separator)).join("\n"))), rows);
    }
  }
  assert.equal((await load(",0,1\n7,0.5,1.5\n3,1.5,2.5\n")).words, ["7", "3"]);
});

test("titles, empty rows and a `sep=` line above a table change nothing", async () => {
  const table = "word;d0;d1\nwheel;0.5;1.5\ncar;-0.25;2.5\n";
  for (const above of ["sep=;\n", "Vectors of 2026;;\n;;\n", '"Wheels; cars"\r\n\r\n']) {
    const { words, input } = await load(above + table);
    assert.equal(
      [words, [...input]],
      [
        ["wheel", "car"],
        [0.5, 1.5, -0.25, 2.5],
      ],
      above,
    );
  }
});

test("a guess among columns of text is said, and can be overruled", async () => {
  const records = [
    ["Q1", "oak"],
    ["Q2", "elm"],
  ];
  const csv = `id,label,0,1\n${records.map((record) => `${record},0.5,1.5\n`).join("")}`;
  for (const text of [csv, json(records.map(([id, label]) => ({ id, label, vector: [1, 2] })))]) {
    const warnings = [];
    assert.equal((await load(text, { onWarning: (message) => warnings.push(message) })).words, ["oak", "elm"]);
    assert.match(warnings.join(), /took the column "label".*"id".*`vectorWordsColumns`/);
    assert.equal((await load(text, { vectorWordsColumns: "id" })).words, ["Q1", "Q2"]);
    await rejects(load(text, { vectorWordsColumns: "name" }), /one of "id", "label"/);
  }
});

test("a last row of totals is left out with a warning, and the word elsewhere is kept", async () => {
  for (const [start, total] of [
    ["w,0,1\nTotal,0.5,1.5\nb,0.5,2.5\nc,1.5,0.5\n", "Total,2.5,4.5\n,,\n"],
    ["w,0,1\nTotal,0.5,1.5\nb,0.5,2.5\nc,1.5,0.5\n", "Grand Total,,4.5"],
    ["Total\t0.5\t1.5\nb\t0.5\t2.5\nc\t1.5\t0.5\n", "TOTAL\t2.5\t4.5\r\n"],
    [",w,0,1\n0,Total,0.5,1.5\n1,b,0.5,2.5\n2,c,1.5,0.5\n", "Total,,2.5,4.5\n"],
  ]) {
    const bytes = Buffer.from(start + total);
    for (const source of [bytes, inChunks(bytes, 3)]) {
      const warnings = [];
      const vectors = await loadVectors(source, { onWarning: (message) => warnings.push(message) });
      assert.equal(rowsOf(vectors), rowsOf(await load(start)));
      assert.equal(vectors.words, ["Total", "b", "c"]);
      assert.match(warnings.join("\n"), /^[^\n]*left out line \d, "[^"]*total", as a row of totals[^\n]*$/i);
    }
  }
  assert.equal((await load("a,0.5,1.5\ntotal,0.5,2.5\n")).words, ["a", "total"]);
});

test("a fault names its line", async () => {
  const start = "w,0,1\na,0.5,1.5\nb,0.5,2.5\nc,0.5,3.5\n";
  const faults = [
    [`${start}d,0.5`, /line 5, word "d": expected 3 fields, found 2.*truncated/],
    [`${start}d,0.5,1,2\n`, /line 5, word "d": expected 3 fields, found 4/],
    [`${start}d,,1.5\n`, /line 5, word "d": expected 2 values, found 1/],
    [`${start}d,NA,1.5\n`, /line 5, word "d": "NA" is not a number/],
    [`${start}"d,0.5,1.5\ne,0.5,1.5\n`, /line 5.*expected 3 fields/],
    ['w,v\na,"[1.5\n 2.5]"\nb,"[1.5\n 2.5]"\nc,"[1.5 2', /line 6, word "c".*truncated/],
    ['w,v\na,"[1.5 ... 2.5]"\nb,"[1.5 ... 2.5]"\n', /line 2, word "a": "\.\.\." is not a number/],
    ["route 66\t0.5\t1.5\nb\t0.5\t1.5\nc\t0.5\t1.5\napollo 11\t0.5\n", /line 4, word "apollo 11"/],
    [",n/a,1,2\na,0.5,1.5,2.5\nb,1.5,1.5,2.5\n", /column 2 holds numbers, apart from the vector in columns 3 to 4/],
    ["w,d0,d1,d2,oops,d4\na,0.5,1.5,2.5,0.5,1.5\nb,1.5,1.5,2.5,0.5,1.5\n", /column 6 holds numbers/],
    ["0.5 1.5\n2.5 3.5\n", /no words.*`vectorWords`/],
    ['{"w":"a","v":[1,2]}\n{"w":"b","v":[1', /line 2, is not valid JSON.*truncated/],
    ['{"w":"a","v":[1,2]}\n{"w":"b","v":[1]}\n', /line 2, word "b": expected 2 values/],
    ['{"w":"a","v":[1,2]}\n{"v":[1,2]}\n', /line 2: there is no word/],
    ['{\n"a": [1, 2],\n"b": [1, 2,\n', /line 3, .*ends too early/],
    ['{\n"a": [1, 2],\n"bcdefghijkl": [1, NaN, 3, 4, 5, 6],\n"c": [1, 2]}', /word "bcdefghijkl": expected 2 values/],
    ['{\n"a": [1, 2],\n"b": [1; 2],\n"c": [1, 2]}', /line 3, is not valid JSON/],
    ['{"a": [1, 2], "b": [1, null]}', /word "b": a value is no number/],
    ['{"name": "a"}', /holds no vectors/],
    ["[".repeat(100_000), /nested too deeply/],
  ];
  for (const [text, pattern] of faults) await rejects(load(text), pattern);
});

test("a large table is read on demand, and a recipe remembers its column", async () => {
  const rows = table(
    Array.from({ length: 1200 }, (_, i) => `word ${i}x`),
    200,
  );
  const text = rows.map(([word, values], i) => `Q${i},${q(word)},${values}\n`).join("");
  const vectors = `${scratch({ "x.csv": text })}/x.csv`;
  const { recipe } = await embedTerms(["word 1x"], { vectors, vectorWordsColumns: "2" }, new Run());
  const embedder = await openEmbedder({ recipe }, new Run());
  for (const i of [1199, 0, 7]) assert.equal([...(await embedder.embed([`Word ${i}x`], new Run())).input], rows[i][1]);
});

test("a changed or cut file gives finite vectors or a plain error", () => {
  const texts = Object.values({ ...WITH_WORDS, ...WITHOUT_WORDS });
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.constantFrom("", ...',;\t"\n[]{}:0-e. ', "null", "{}", "[]"));
  const property = fc.asyncProperty(
    fc.constantFrom(...texts),
    fc.array(edit, { maxLength: 3 }),
    fc.nat(600),
    async (text, edits, length) => {
      const edited = edits.reduce(
        (all, [at, n, piece]) => all.slice(0, at % all.length) + piece + all.slice((at % all.length) + n),
        text,
      );
      const result = await load(edited.slice(0, length), { vectorWords }).catch((error) => error);
      assert.ok(result.name === "RelvecError" || result.input?.every(Number.isFinite), result.stack);
    },
  );
  return fc.assert(property, seeded(600));
});

test("a column of fractions that is left out of the vectors is named", async () => {
  const warnings = [];
  const text = lines("word,d0,d1,d2,share", (w, v) => `${q(w)},${v},0.25`);
  const vectors = await loadVectors(new Blob([text]), { onWarning: (message) => warnings.push(message) });
  assert.equal([vectors.dimensions, warnings.length], [3, 1]);
  assert.match(warnings[0], 'left "share" out');
});

test.run();
