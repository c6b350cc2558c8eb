import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { locate } from "../../src/dataset/sentence.js";
import { extract, originOf, readPairs, word2vec } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { assertFails, relvec, scratch } from "../support/cli.js";

const file = (content, name = "file.txt") => new File([content], name);
const rowsOf = async (text, glossary, name) => (await extract(file(text, name), { glossary })).rows;
const pairsOf = async (...args) => (await rowsOf(...args)).map(({ head, tail }) => `${head} > ${tail}`);
const written = (row, side) => [...row.sentence].slice(row[`${side}_start`], row[`${side}_end`]).join("");

test("a row has its terms, sentence, offsets in code points, file and line", async () => {
  assert.equal(await rowsOf("Title\n\nNothing here. 😀 Wheels are\nparts of a CAR. A car.\n", ["car", "wheel"]), [
    {
      ...{ head: "wheel", tail: "car", sentence: "😀 Wheels are parts of a CAR." },
      ...{ head_start: 2, tail_start: 24, source: "file.txt", line: 3, head_end: 8, tail_end: 27 },
    },
  ]);
});

test("whole words match, the longest term first, through case, plurals and hyphens", async () => {
  const glossary = [
    "natural language",
    "language processing system",
    "natural",
    "cat",
    "mouse",
    "neural networks",
    "C++",
    "C",
  ];
  assert.equal(await pairsOf("Natural language processing systems concatenate mice.", glossary), [
    "natural > language processing system",
    "natural > mouse",
    "language processing system > mouse",
  ]);
  assert.equal(await pairsOf("A neural-network in C++.", glossary), ["neural networks > C++"]);
  assert.equal(await pairsOf("Glasses are glass.", ["glass", "glasses"]), ["glasses > glass"]);
  assert.equal(
    await pairsOf("Those who are to aid it saw dna. The WHO saw IT.", ["WHO", "IT", "DNA", "AIDS", "Ares"]),
    ["WHO > IT"],
  );
});

test("any script works", async () => {
  assert.equal(await pairsOf("東京は日本の首都です。京都は古い。", ["東京", "日本", "京都"]), ["東京 > 日本"]);
  assert.equal(await pairsOf("МОСКВА — это Россия. Cafe\u0301 и Москва.", ["Москва", "россия", "café"]), [
    "Москва > россия",
    "café > Москва",
  ]);
  assert.equal(await pairsOf("दिल्ली भारत में है। आगरा दूर है।", ["दिल्ली", "भारत", "आगरा"]), ["दिल्ली > भारत"]);
});

test("sentences end at their stops, and not at abbreviations or inside a term", async () => {
  const glossary = ["ant", "bee", "St. Kitts", "vitamin C", "Yahoo! Mail"];
  const sentences = [
    "An ant met Dr. Lee, J. R. Hill et al. (2001) and others, e.g. The Bee, at 3.5 km.",
    '"Is an ant a bee?" she asked.',
    "An ant in St. Kitts uses Yahoo! Mail.[2]",
    "A bee needs vitamin C.",
    "Ants and a bee live in the U.S.",
    "The ant saw a bee.",
    "mRNA of an ant is not a bee's.",
  ];
  const rows = await rowsOf(sentences.join(" "), glossary);
  assert.equal([...new Set(rows.map((row) => row.sentence))], sentences);
  assert.equal(await pairsOf("an ant ran . a bee saw an ant .", glossary), ["bee > ant"]);
});

test("wrapped lines are joined, and titles, items and paragraphs are not", async () => {
  const text =
    "Ants\r\nBees are what the long line of this text compares with\r\nAnts. One ant\r\n\r\nbee\r\n- ant\r\n- bee and ant\r\n";
  assert.equal(
    (await rowsOf(text, ["ant", "bee"])).map(({ line, head }) => [line, head]),
    [
      [2, "bee"],
      [7, "bee"],
    ],
  );
});

test("Markdown is read as it shows", async () => {
  const text = [
    "---\ntags: ant bee\n---\n# Ant\nBee\n\n```\nant bee\n```\n![ant](bee.png)\n",
    "> An **ant** met [a _bee_](http://example.org/ant).\n\n| ant | 1 |\n|---|---|\n| bee | 2 |",
  ].join("\n");
  const rows = await rowsOf(text, ["ant", "bee"], "notes.md");
  assert.equal(
    rows.map(({ sentence, line }) => [sentence, line]),
    [["An ant met a bee.", 12]],
  );
});

test("JSON Lines give their text field", async () => {
  const lines = '{"id":1,"text":null}\n{"id":2,"text":"Ant.\\n\\nAn ant and a bee.","note":"bee ant"}\n';
  assert.equal(
    (await rowsOf(lines, ["ant", "bee"])).map(({ line, head }) => [line, head]),
    [[2, "ant"]],
  );
  const own = file('{"own":{"words":"A bee, an ant."}}\n', "a.jsonl");
  assert.is((await extract(own, { glossary: ["ant", "bee"], field: "own.words" })).rows[0].head, "bee");
  await rejects(extract(own, { glossary: ["ant"] }), /line 1, has no text in "text". Its fields are "own"/);
});

test("tables and ontologies give their terms or ids, for every synonym", async () => {
  const text = "ASA, a part of him, prevents a heart attack.";
  const many = "s1|s2|s3|s4|s5|s6|heart attack";
  const words = ["aspirin > infarct"];
  const ids = ["D:1 > D:2"];
  const skos = "@prefix s: <http://www.w3.org/2004/02/skos/core#> .";
  const glossaries = [
    ["g.csv", `term,synonyms\naspirin,ASA; a\ninfarct,${many}\nmedium,HIM\n`, words],
    ["g.txt", `term,label,synonym 1,synonym 2\naspirin,part,x,ASA\ninfarct,part,heart attack,\n`, words],
    ["g.tsv", "aspirin\tASA\tpart\ninfarct\theart attack\tpart\n", words],
    ["g.csv", "Term\nASA\nheart attack\n", ["ASA > heart attack"]],
    ["g.csv", "term,definition\nASA,part\nheart attack,him\n", ["ASA > heart attack"]],
    ["g.tsv", `id\tname\tsynonyms\nD:1\taspirin\tASA\nD:2\tinfarct\t${many}\n`, ids],
    ["g.tsv", "D:1\taspirin\nD:1\tASA\nD:2\theart attack\n", ids],
    ["g.json", '[{"id":"D:1","name":"ASA"},{"id":"D:2","name":"infarct","synonyms":["x y","heart attack"]}]', ids],
    [
      "g.ttl",
      `${skos} <D:1> a s:Concept; s:prefLabel "ASA". <D:2> s:prefLabel "infarct"; s:altLabel "heart attack".`,
      ids,
    ],
    [
      "g.obo",
      '[Term]\nid: D:1\nname: aspirin\nsynonym: "ASA" EXACT []\nrelationship: part_of D:2\n\n[Term]\nid: D:2\nname: heart attack\n\n[Term]\nid: D:3\nname: prevents\nis_obsolete: true\n\n[Typedef]\nid: part_of\nname: part of\n',
      ids,
    ],
  ];
  for (const [name, content, expected] of glossaries)
    assert.equal(await pairsOf(text, file(content, name)), expected, content);
  const [row] = await rowsOf(text, file(glossaries[5][1], "g.tsv"));
  assert.equal([row.head_label, row.tail_label, written(row, "tail")], ["aspirin", "infarct", "heart attack"]);
  const { tokens, tail } = locate(row, row.sentence);
  assert.equal(tokens.slice(...tail), ["heart", "attack"]);
});

test("the matches are those of a search for every term at every word", async () => {
  const phrase = (maxLength) => fc.array(fc.constantFrom("ant", "bee", "cow", "dog"), { minLength: 1, maxLength });
  const property = fc.asyncProperty(fc.array(phrase(3), { maxLength: 8 }), phrase(20), async (terms, middle) => {
    const glossary = ["first", "last", ...terms.map((words) => words.join(" "))];
    const words = ["first", ...middle, "last"];
    const found = [];
    for (const length of [3, 2, 1]) {
      for (let i = 0; i + length <= words.length; i++) {
        const term = words.slice(i, i + length).join(" ");
        if (!glossary.includes(term)) continue;
        found[i] = term;
        words.fill("taken", i, i + length);
      }
    }
    const rows = (await rowsOf(`first ${middle.join(" ")} last`, glossary)).filter(({ head }) => head === "first");
    assert.equal(
      rows.map((row) => written(row, "tail")),
      found.filter(Boolean).slice(1),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a sentence of very many terms gives rows in proportion to its length", async () => {
  const glossary = Array.from({ length: 12_000 }, (_, i) => `term${i}`);
  const { rows, terms, warnings } = await extract(file(glossary.join(" ")), { glossary });
  assert.is(terms.found, glossary.length);
  assert.ok(rows.length < 6 * glossary.length);
  assert.ok(rows.every((row) => row.sentence.length <= 1010 && written(row, "tail") === row.tail && row.line === 1));
  assert.match(warnings[0], /only terms that are near each other/);
});

function documents() {
  const folder = scratch();
  mkdirSync(join(folder, "docs/more"), { recursive: true });
  const files = {
    "b.txt": "A bee saw an ant.",
    "more/a.md.gz": gzipSync("An *ant* saw a cow."),
    "more/c.jsonl": '{"text":"A cow saw a bee."}\n',
    ".hidden": "cow ant",
    "terms.txt": "ant\nbee\ncow\n",
    "paper.pdf": "%PDF-1.4\nant bee",
    "picture.png": Buffer.from([137, 80, 0, 0]),
    "old.txt": Buffer.from("caf\xe9 ant bee", "latin1"),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, "docs", name), content);
  symlinkSync("..", join(folder, "docs/more/up"));
  symlinkSync("loop", join(folder, "docs/loop"));
  return folder;
}

test("a folder is read in order; what is no document is named, and links that loop end", () => {
  const folder = documents();
  const args = ["extract", "docs", "--glossary", "docs/terms.txt", "-o", "docs/pairs.tsv"];
  for (const passed of ["3 files with no plain text: docs/loop, docs/paper.pdf, docs/picture.png", "4 files"]) {
    const { stderr, stdout } = relvec(folder, args);
    assert.match(stderr, passed);
    assert.match(stderr, "docs/old.txt, line 1, is not UTF-8");
    assert.match(stdout, "3 pairs in 3 of 3 sentences");
    const lines = readFileSync(join(folder, "docs/pairs.tsv"), "utf8").trim().split("\n");
    assert.match(lines[0], /^head\ttail\tsentence\thead_start\ttail_start\tsource\tline\t/);
    assert.equal(
      lines.slice(1).map((line) => line.split("\t")[5]),
      ["docs/b.txt", "docs/more/a.md.gz", "docs/more/c.jsonl"],
    );
  }
  assertFails(relvec(folder, [...args.slice(0, 5), "docs/b.txt"]), /it is also an input/);
});

test("word2vec takes folders and JSON Lines", async () => {
  const { vectors, warnings } = await word2vec(join(documents(), "docs"), {
    minCount: 1,
    dimensions: 4,
    sample: 0,
    threads: 1,
  });
  assert.equal([...vectors.words].sort(), ["a", "an", "ant", "bee", "cow", "saw"]);
  assert.match(warnings.join(), "paper.pdf");
});

test("input that can give no pair gets a message that says why", async () => {
  await rejects(rowsOf("An ant.", file("\n\n")), /The glossary file.txt has no terms/);
  await rejects(rowsOf("An ant.", file("", "g.csv")), /has no terms/);
  await rejects(rowsOf("An ant.", ["cow", "dog"]), /has any of the glossary's terms: "cow", "dog"/);
  await rejects(rowsOf("An ant. A bee.", ["ant", "bee"]), /has two of the glossary's terms/);
  await rejects(rowsOf("%PDF-1.7", ["ant"]), /is binary.*pdftotext/);
  await rejects(extract(scratch(), { glossary: ["ant"] }), /Found no document/);
});

test("a glossary that is given as pairs is named", async () => {
  const phrases = "natural language\nneural network\n";
  await rejects(readPairs(file(`${phrases}parser\n`)), /looks like a glossary.*relvec extract/);
  await rejects(readPairs(file(phrases, "Glossary.txt")), /looks like a glossary/);
  await rejects(readPairs(file("term,synonyms\naspirin,ASA\n")), /looks like a glossary/);
  await rejects(readPairs(file("parser\ntagger\n")), /relvec extract/);
  const warnings = [];
  assert.is((await readPairs(file(phrases), { onWarning: (text) => warnings.push(text) })).length, 2);
  assert.match(warnings[0], /If it is a glossary/);
  assert.is((await readPairs(file(phrases, "terms.txt"), { columns: "head,tail" }))[0].tail, "language");
});

test("the labels of ids come back with the rows, and a word's label is not taken for its name", async () => {
  const rows = "head\ttail\thead_label\ttail_label\nD:1\tParis\taspirin\tCITY\n";
  assert.equal([...originOf(await readPairs(file(rows))).labels], [["D:1", "aspirin"]]);
});

test("the terms that no sentence has are named", async () => {
  const { notFound } = await extract(new Blob(["The pump has a seal."]), { glossary: ["pump", "vlave", "seal"] });
  assert.equal(notFound, ["vlave"]);
});

test.run();
