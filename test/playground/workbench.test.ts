import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadModel, readPairs } from "../../src/index.js";
import { withControls } from "../../src/playground/controls.js";
import { ClusterNames } from "../../src/playground/names.js";
import { Workbench } from "../../src/playground/workbench.js";
import { dataOf, HOSTILE, plantedFiles } from "../report/support.js";
import { rejects } from "../support/assert.js";

const contents = plantedFiles();
const file = (name, content = contents[name]) => new File([content], name);

const clusterOf = (labels, row) => [...labels.keys()].filter((other) => labels[other] === labels[row]);

async function clustered() {
  const workbench = new Workbench();
  await workbench.loadPairs({}, file("triples.jsonl"));
  await workbench.loadVectors({}, [file("vectors.txt")]);
  await workbench.loadTerms({}, file("terms.tsv"));
  await workbench.cluster({}, { k: 2 });
  return workbench;
}

test("a name follows most of its pairs, and returns with the cut that it was given in", () => {
  const cut = (...labels) => ({ k: new Set(labels).size, labels: Int32Array.from(labels), used: [...labels.keys()] });
  const first = cut(0, 0, 0, 0, 1, 1, 1, 1);
  const names = new ClusterNames();
  names.add([0, 1, 2, 3], "parts");
  names.add([4, 5, 6, 7], "kinds");
  assert.equal(names.of(cut(2, 2, 2, 3, 0, 0, 1, 1)), ["", "", "parts", ""]);
  assert.equal(names.of(cut(0, 0, 0, 0, 0, 0, 0, 0)), [""]);
  assert.equal(names.of(first), ["parts", "kinds"]);
  assert.equal(names.of({ ...cut(0, 0, 0, 1, 1, 1), used: [1, 2, 3, 4, 5, 7] }), ["parts", "kinds"]);
  names.add([0, 1, 2, 3], "");
  assert.equal(names.of(first), ["", "kinds"]);
});

test("the rows and the report are those of the current k, with the clusters' names", async () => {
  const workbench = await clustered();
  const { labels } = await workbench.cut({}, 4);
  await workbench.rename({}, clusterOf(labels, 0), "=SUM(A1)");
  const csv = await workbench.rows({}, "cluster");
  assert.match(await csv.text(), `"'=SUM(A1)"`);
  const rows = await readPairs(file("rows.csv", csv));
  assert.equal(
    rows.map(({ cluster }) => cluster - 1),
    labels,
  );
  assert.equal([rows[0].head, rows[0].name, rows[1].name], [HOSTILE, "=SUM(A1)", ""]);
  const { cut } = dataOf(await (await workbench.report({}, "cluster", "title")).text());
  assert.equal([cut.labels, cut.names[labels[0]]], [labels, "=SUM(A1)"]);
});

test("clusters of the same name are learnt as one relation, and the saved model knows it", async () => {
  const workbench = await clustered();
  const { labels } = await workbench.cut({}, 4);
  for (const row of [1, 2]) await workbench.rename({}, clusterOf(labels, row), "both");
  await workbench.train({}, "clusters", "logistic");
  const pair = { head: "h2x", tail: "t2x" };
  const { answers } = await workbench.predict({}, pair);
  assert.equal([answers.length, answers[0].relation], [3, "both"]);
  const model = await loadModel(await workbench.model({}), { vectors: file("vectors.txt") });
  assert.is((await model.predict([pair]))[0].predicted, "both");
});

test("a wrong file or a cancelled job changes nothing", async () => {
  const workbench = await clustered();
  const before = await (await workbench.rows({}, "cluster")).text();
  await rejects(
    workbench.loadPairs({}, file("photo.png", Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0))),
    /photo\.png/,
  );
  await rejects(workbench.loadVectors({}, [file("pairs.csv", "head,tail\nwheel,car\n")]), /pairs\.csv/);
  await rejects(workbench.loadVectors({}, [file("vectors.txt"), file("more.txt", "a 1 2\n")]), /Give one vector file/);
  const controller = new AbortController();
  const run = { signal: controller.signal, onProgress: ({ stage }) => stage === "map" && controller.abort() };
  assert.is(await workbench.cluster(run, { k: 4 }).catch(({ name }) => name), "AbortError");
  assert.is(await (await workbench.rows({}, "cluster")).text(), before);
});

test("context vectors are told by their name, in either order", async () => {
  const workbench = await clustered();
  await rejects(workbench.cluster({}, { measure: "in-out-add" }), /context|output/);
  await workbench.loadVectors({}, [file("vectors.context.txt", contents["vectors.txt"]), file("vectors.txt")]);
  const { facts } = await workbench.cluster({}, { measure: "in-out-add", k: 4 });
  assert.equal(facts.slice(1), ["found all 480 terms in vectors.txt", "in-out-add on centred vectors"]);
});

test("an answer calls a relation by its label, or by the end of its IRI", async () => {
  const turtle = `@prefix : <http://example.org/> . :P1 <http://www.w3.org/2000/01/rdf-schema#label> "part of" .
    :wheel :P1 :car . :page :P1 :book . :roof :P1 :house . :oak :kindOf :tree . :dog :kindOf :animal .`;
  const workbench = new Workbench();
  await workbench.loadPairs({}, file("graph.ttl", turtle));
  await workbench.train({}, "relations", "logistic");
  const { answers } = await workbench.predict({}, { head: "door", tail: "house" });
  assert.equal(answers.map(({ relation }) => relation).sort(), ["kindOf", "part of"]);
});

test("a refusal recommends no model of the hub, which the page cannot fetch", async () => {
  const workbench = new Workbench();
  await workbench.loadPairs({}, file("pairs.csv", "head,tail\nqqzzx,zzqqx\nxxqqz,qqxxz\n"));
  const message = await workbench.cluster({}, {}).catch((error) => withControls(error.message));
  assert.match(message, /that know them: fastText's/);
});

test.run();
