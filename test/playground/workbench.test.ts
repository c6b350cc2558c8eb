import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadModel, readPairs } from "../../src/index.js";
import { withControls } from "../../src/playground/controls.js";
import { NO_WORK } from "../../src/playground/inputs.js";
import { namesOf, withName } from "../../src/playground/names.js";
import { preview } from "../../src/playground/tables.js";
import { vectorFiles } from "../../src/playground/vector-files.js";
import { Workbench } from "../../src/playground/workbench.js";
import { dataOf, HOSTILE, plantedFiles } from "../report/support.js";
import { rejects } from "../support/assert.js";
import { relvec, scratch } from "../support/cli.js";

const contents = plantedFiles();
const file = (name, content = contents[name]) => new File([content], name);
const example = (path) => readFileSync(`docs/examples/${path}`, "utf8");

/** A workbench whose methods take only what differs from the inputs of these files. */
async function open(source, { vectors, terms } = {}) {
  const workbench = new Workbench();
  const inputs = { ...NO_WORK };
  inputs.pairs = await workbench.loadPairs({}, inputs, source);
  inputs.vectors = vectors && (await workbench.loadVectors({}, { vectors }));
  inputs.terms = terms && (await workbench.loadTerms({}, inputs, { file: terms }));
  const call = (operation, change, ...args) => workbench[operation]({}, Object.assign(inputs, change), ...args);
  return { workbench, inputs, call, text: async (kind) => (await call("download", {}, kind)).text() };
}

const planted = () => open({ file: file("triples.jsonl") }, { vectors: file("vectors.txt"), terms: file("terms.tsv") });

function given(name, labels, row) {
  const rows = Int32Array.from(labels.keys()).filter((other) => labels[other] === labels[row]);
  return { name, rows, k: new Set(labels).size };
}

/** Runs the CLI on these files. It gives the file `output`, which its last argument names. */
function cli(files) {
  const folder = scratch(files);
  return (line, output = line.split(" ").at(-1)) => {
    const { status, stderr } = relvec(folder, line.split(" "));
    assert.is(status, 0, stderr);
    return readFileSync(join(folder, output), "utf8");
  };
}

test("a name follows most of its pairs, and each cut keeps those that were given in it", () => {
  const cut = (...labels) => ({ k: new Set(labels).size, labels: Int32Array.from(labels), used: [...labels.keys()] });
  const [two, three] = [cut(0, 0, 0, 0, 1, 1, 1, 1), cut(0, 0, 0, 0, 1, 1, 1, 2)];
  let names = [given("parts", two.labels, 0), given("kinds", two.labels, 4)];
  assert.equal(namesOf(names, cut(2, 2, 2, 3, 0, 0, 1, 1)), ["", "", "parts", ""]);
  assert.equal(namesOf(names, cut(0, 0, 0, 0, 0, 0, 0, 0)), [""]);
  assert.equal(namesOf(names, { ...cut(0, 0, 0, 1, 1, 1), used: [1, 2, 3, 4, 5, 7] }), ["parts", "kinds"]);
  names = [given("pieces", three.labels, 0), given("sorts", three.labels, 4)].reduce(withName, names);
  assert.equal(
    [namesOf(names, two), namesOf(names, three)],
    [
      ["parts", "kinds"],
      ["pieces", "sorts", ""],
    ],
  );
  names = withName(names, given("", two.labels, 0));
  assert.equal([names.length, namesOf(names, two)], [4, ["", "kinds"]]);
});

test("the rows and the report are those of the current k, with the clusters' names", async () => {
  const { call, text } = await planted();
  await call("cluster", { k: 2 });
  const { labels } = await call("cut", { k: 4 });
  await call("cut", { names: [given("=SUM(A1)", labels, 0)] });
  const csv = await text("cluster-rows");
  assert.match(csv, `"'=SUM(A1)"`);
  const rows = await readPairs(file("rows.csv", csv));
  assert.equal(
    rows.map(({ cluster }) => cluster - 1),
    labels,
  );
  assert.equal([rows[0].head, rows[0].name, rows[1].name], [HOSTILE, "=SUM(A1)", ""]);
  const { cut } = dataOf(await text("cluster-report"));
  assert.equal([cut.labels, cut.names[labels[0]]], [labels, "=SUM(A1)"]);
});

test("clusters of the same name are learnt as one relation, and the saved model knows it", async () => {
  const { call } = await planted();
  const { labels } = await call("cut", { k: 4 });
  await call("train", {
    names: [1, 2].map((row) => given("both", labels, row)),
    lesson: "clusters",
    model: "logistic",
  });
  const pair = { head: "h2x", tail: "t2x" };
  const { answers } = await call("predict", {}, pair);
  assert.equal([answers.length, answers[0].relation], [3, "both"]);
  const model = await loadModel(await call("download", {}, "train-model"), { vectors: file("vectors.txt") });
  assert.is((await model.predict([pair]))[0].predicted, "both");
});

test("a wrong file, one that the page declines, or a cancelled job changes nothing", async () => {
  const { workbench, inputs, call, text } = await planted();
  const before = await text("cluster-rows");
  const photo = file("photo.png", Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0));
  await rejects(call("loadPairs", {}, { file: photo }), /photo\.png/);
  for (const name of ["a.csv", "b.csv"]) await call("loadPairs", {}, { file: file(name, "oak,tree") });
  const controller = new AbortController();
  const run = { signal: controller.signal, onProgress: ({ stage }) => stage === "cut" && controller.abort() };
  assert.is(await workbench.cluster(run, { ...inputs, k: 9 }).catch(({ name }) => name), "AbortError");
  assert.is(await text("cluster-rows"), before);
});

test("a table's downloads are the CLI's, in what they leave out, rename and round", async () => {
  const [, ...lines] = example("pairs.csv").trim().split("\n");
  const rows = [...lines, lines[0], "qqzzx,zzqqx,part of", "cup,saucer,"];
  const table = `head,tail,relation,fit,line,predicted,name\n${rows.map((row, i) => `${row},a${i},b,c,d\n`).join("")}`;
  const run = cli({ "t.csv": table });
  const { call, text } = await open({ file: file("t.csv", table) });
  await call("cluster", { k: 3 });
  assert.is(await text("cluster-rows"), run("cluster t.csv -k 3 --save-names names.csv -o a.csv"));
  assert.is(await text("cluster-names"), run("--version", "names.csv"));
  await call("train", { model: "logistic" });
  assert.is(await text("train-rows"), run("train t.csv --model logistic -o m.model --rows b.csv"));
  assert.is(await text("train-graph"), run("predict m.model t.csv --triples -o c.csv"));
});

test("the page and the CLI read each other's decisions, and make the same of them", async () => {
  const reviewed =
    "head,relation,tail,decision\n:Peru,inCountry,:Lima,no\n:Milan,onContinent,:Europe,Yes\n:Oran,capital,:Chad,\n";
  const run = cli({ "atlas.ttl": example("atlas.ttl"), "reviewed.csv": reviewed });
  const { call, text } = await open({ file: file("atlas.ttl", example("atlas.ttl")) });
  const { rows: decisions } = await call("loadDecisions", {}, file("reviewed.csv", reviewed));
  assert.equal(
    decisions.map(({ decision }) => decision),
    ["no", "yes"],
  );
  await call("audit", { decisions });
  assert.is(await text("audit-rows"), run("audit atlas.ttl --reviewed reviewed.csv -o a.csv"));
  assert.is(await text("add"), run("audit atlas.ttl --reviewed reviewed.csv --remove remove.ttl --add add.ttl"));
  assert.is(await text("remove"), run("--version", "remove.ttl"));
  await call("suggest", {});
  assert.is(await text("suggest-rows"), run("suggest atlas.ttl --reviewed reviewed.csv -o b.csv"));
});

test("documents give the CLI's pairs, and labels its picks and its score", async () => {
  const names = readdirSync("docs/examples/wildlife/notes");
  const paths = ["glossary.csv", "labelled.tsv", ...names.map((name) => `notes/${name}`)];
  const texts = Object.fromEntries(paths.map((path) => [path.split("/").at(-1), example(`wildlife/${path}`)]));
  const [glossary, labelled, ...documents] = Object.entries(texts).map(([name, text]) => file(name, text));
  const run = cli(texts);
  const { workbench, call, text } = await open({ file: glossary, documents });
  assert.is(await text("pairs"), run(`extract ${names.join(" ")} --glossary glossary.csv -o pairs.tsv`));
  assert.is((await call("round", {})).score, undefined);
  const { rows, score } = await call("round", { labels: await workbench.loadLabels({}, labelled) });
  assert.is(score.accuracy, dataOf(run("train pairs.tsv labelled.tsv --report r.html")).test.scores.accuracy);
  await call("describe", { labels: rows }, []);
  assert.is(await text("labels"), run("pick pairs.tsv labelled.tsv --top 10 -o more.csv"));
});

test("the last round has a score, and says that no row is left", async () => {
  const labels = (await readPairs(file("pairs.csv", example("pairs.csv")))).filter((_, i) => i % 6 === 0);
  const { call } = await open({ file: file("few.csv", labels.map(({ head, tail }) => `${head},${tail}\n`).join("")) });
  const { rows, score, warnings } = await call("round", { labels });
  assert.equal([rows, score.labels], [[], 10]);
  assert.match(warnings.join(), "No row is left to label");
});

test("a preview starts at the header, and tells from which columns the first row was read", async () => {
  const titled = file("t.csv", "Parts,,\n\nID,Product,Component\n1,car,wheel\n2,book,page\n");
  const rows = [
    ["ID", "Product", "Component"],
    ["1", "car", "wheel"],
    ["2", "book", "page"],
  ];
  assert.equal(await preview("pairs", { file: titled }, [["wheel", "", "car"]]), {
    rows,
    header: true,
    roles: [2, -1, 1],
  });
  assert.equal(await preview("pairs", { file: titled }), { rows, header: true, roles: [] });
  const numbers = file("n.txt", "0 1 0\n2 0 1\n");
  assert.equal(
    (
      await preview("pairs", { file: numbers }, [
        ["0", "0", "1"],
        ["2", "1", "0"],
      ])
    ).roles,
    [0, 2, 1],
  );
  const ofR = file("r.txt", '"from" "to"\n"1" "oak" "tree"\n"2" "dog" "animal"\n');
  assert.equal((await preview("pairs", { file: ofR }, [["oak", "", "tree"]])).rows[0], ["", "from", "to"]);
  const records = file("r.jsonl", '{"a":{"b":"oak"},"c":"tree"}\n{"a":{"b":"dog"},"c":"animal"}\n');
  assert.equal((await preview("pairs", { file: records })).rows[0], ["a.b", "c"]);
  assert.is((await preview("pairs", { file: records })).header, true);
  assert.is((await preview("pairs", { file: file("atlas.ttl", example("atlas.ttl")) })).rows, undefined);
});

test("vector files are told apart by their names, together or one after the other", () => {
  const roles = (...lists) => {
    const found = vectorFiles(...lists.map((names) => names.map((name) => file(name, ""))));
    return Object.entries(found)
      .map(([role, { name }]) => `${role} ${name}`)
      .join(", ");
  };
  const both = "vectors cbow-in.bin, contextVectors cbow-out.bin";
  assert.is(roles(["cbow-out.bin", "cbow-in.bin"]), both);
  assert.is(roles(["cbow-out.bin"], ["cbow-in.bin"]), both);
  assert.is(roles(["cbow-in.bin"], ["cbow-out.bin"]), both);
  assert.is(roles(["x.context.bin"], ["x.bin"]), "vectors x.bin, contextVectors x.context.bin");
  assert.is(roles(["glove.txt"], ["cbow-in.bin", "cbow-out.bin"]), "vectors glove.txt");
  assert.is(roles(["cbow-out.bin"], ["glove.txt"]), "vectors cbow-out.bin");
  assert.is(roles(["entities.tsv"], [], ["x.npy"]), "vectors x.npy, vectorWords entities.tsv");
  assert.is(roles(["x.npy"], [], ["entities.tsv"]), "vectors x.npy, vectorWords entities.tsv");
  assert.is(roles(["glove.txt"], ["x.npy", "x.vocab"]), "vectors glove.txt");
  assert.throws(() => roles(["a.bin", "b.bin"]), /Give one vector file/);
});

test("an answer calls a relation by its label, or by the end of its IRI", async () => {
  const turtle = `@prefix : <http://example.org/> . :P1 <http://www.w3.org/2000/01/rdf-schema#label> "part of" .
    :wheel :P1 :car . :page :P1 :book . :roof :P1 :house . :oak :kindOf :tree . :dog :kindOf :animal .`;
  const { call } = await open({ file: file("graph.ttl", turtle) });
  await call("train", { model: "logistic" });
  const { answers } = await call("predict", {}, { head: "door", tail: "house" });
  assert.equal(answers.map(({ relation }) => relation).sort(), ["kindOf", "part of"]);
});

test("a message names controls, and gives no advice that the page cannot follow", async () => {
  const { call } = await open({ file: file("pairs.csv", "head,tail\nqqzzx,zzqqx\nxxqqz,qqxxz\n") });
  assert.match(
    await call("cluster", {}).catch((error) => withControls(error.message)),
    /Use vectors that know them: fastText's/,
  );
  const messages = {
    'It is unclear. Give their order, as in `columns: "head,tail"`.': "It is unclear.",
    'Took "`k`" for a head. If not, give `columns`.': 'Took "`k`" for a head. If not, use “Columns…”.',
    "The loss was still falling. Raise `epochs`.": "The loss was still falling.",
    "It is a glossary. relvec extract finds its pairs.": "It is a glossary. “Documents…” finds its pairs.",
  };
  assert.equal(Object.keys(messages).map(withControls), Object.values(messages));
});

test.run();
