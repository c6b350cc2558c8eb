import { readFileSync } from "node:fs";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { originOf, readPairs } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { EX, ONTOLOGY, readGraph, xml } from "./graphs.js";
import { inChunks, read, triples } from "./support.js";

const sample = (file) => readFileSync(new URL(`../cases/${file}`, import.meta.url), "utf8");

for (const { file, about, expect } of JSON.parse(sample("graphs.json"))) {
  test(`${file}: ${about}`, async () => {
    const { rows } = await read(sample(file));
    const has = (triple) => rows.some((row) => String(row) === String(triple));
    if (expect.pairs) assert.equal(rows, expect.pairs);
    else assert.ok(expect.includes.every(has) && !expect.excludes?.some(has), JSON.stringify(rows));
  });
}

for (const [format, text] of Object.entries(ONTOLOGY)) {
  test(`${format} gives the ontology's edges, labels and texts, with any line ends`, async () => {
    const saved = [text, `\ufeff${text.replaceAll("\n", "\r\n")}`];
    if (format !== "obo") saved.push(text.replaceAll("\n", " "));
    for (const content of saved) {
      const { edges, labels, texts } = await readGraph(content);
      assert.equal(edges.sort(), ["finger part_of hand", "thumb is_a finger", "thumb opposes palm"]);
      assert.equal(labels, { thumb: "thumb", finger: "finger", part_of: "part of" });
      assert.equal(texts, { thumb: 'thumb, pollex: The "first" finger! {Short=true}' });
    }
  });
}

test("each edge has the line that states it", async () => {
  const expected = { obo: 17, turtle: 5, xml: 12, oboGraph: 11, jsonLd: 4 };
  for (const [format, text] of Object.entries(ONTOLOGY)) {
    const { edges, lines } = await readGraph(text);
    assert.is(lines[edges.indexOf("finger part_of hand")], expected[format], format);
  }
});

test("a file that is cut names its last line", async () => {
  const ends = { obo: '[X:ref]\nsynonym: "pol', xml: "</owl:Class>\n", oboGraph: '"edges": [', jsonLd: '"claw"' };
  for (const [format, end] of Object.entries(ends)) {
    const cut = ONTOLOGY[format].split(end)[0] + end;
    await rejects(read(cut), `line ${cut.trimEnd().split("\n").length},`);
  }
});

test("a malformed file names its line and its fault", async () => {
  for (const [format, from, to, message] of [
    ["obo", "part_of X:hand", "X:hand", /line 17, needs a relation and an id/],
    ["obo", "[Term]\nid: X:finger", "id: X:finger", /line 14, gives a second id/],
    ["obo", "id: X:claw\n", "", /line 22, starts a \[Term\] that has no id/],
    ["obo", "name: finger", "finger", /line 16, is not valid OBO/],
    ["xml", "</oio:hasExactSynonym>", "</oio:has>", /line 6, is not valid RDF\/XML/],
    ["oboGraph", `"obj": "${EX}hand"`, '"obj": 7', /line 11, .*"obj" must be a string/],
    ["oboGraph", '"lbl": "finger"', '"lbl": finger', /line 6, /],
    ["jsonLd", '{"id":"claw"', '{"id":7', /line 5, is not valid JSON-LD/],
  ]) {
    await rejects(read(ONTOLOGY[format].replace(from, to)), message);
  }
});

const node = (inner) => `<rdf:Description rdf:about="#a"><r rdf:resource="#b"/>${inner}</rdf:Description>`;

test("RDF/XML may have no base, or no rdf:RDF", async () => {
  assert.equal((await read(xml(node("")))).rows, [["#a", "#b", `${EX}r`]]);
  const alone = xml("<r rdf:resource='#b'/>")
    .replaceAll("rdf:RDF", "rdf:Description")
    .replace(" xmlns", " rdf:about='#a' xmlns");
  assert.equal((await read(alone)).rows, [["#a", "#b", `${EX}r`]]);
});

test("blank nodes have the same names each time, and other XML is refused", async () => {
  const rows = async () => (await read(ONTOLOGY.xml, { keepSchema: true })).rows;
  assert.equal(await rows(), await rows());
  await rejects(read(xml("<g><g/></g>").replaceAll("rdf:RDF", "svg")), /line 1, .*XML but not RDF/);
});

test("entities that multiply, refer to themselves or are external are refused, as is deep nesting", async () => {
  const using = (entities, text) => read(xml(node(`<r>${text}</r>`), `<!DOCTYPE r [${entities}]>`));
  const levels = Array.from({ length: 12 }, (_, i) => `<!ENTITY e${i + 1} "${`&e${i};`.repeat(10)}">`);
  await rejects(using(`<!ENTITY e0 "">${levels.join("")}`, "&e12;"), /line 2, has entities that expand/);
  await rejects(using(`<!ENTITY e "${"x".repeat(50_000)}">`, "&e;".repeat(50_000)), /entities that expand/);
  await rejects(using('<!ENTITY e "&e;">', "&e;"), /entities that expand/);
  await rejects(using('<!ENTITY e SYSTEM "other.xml">', "&e;"), /line 2, .*undefined entity/);
  await rejects(read(xml("<a><r>".repeat(100_000))), /line 2, is nested deeper/);
  const deep = `{"@context": {"@vocab": "${EX}"}, ${'"r": {'.repeat(100_000)}${"}".repeat(100_001)}`;
  await rejects(read(deep), /line 1, is nested deeper/);
});

test("a remote context is refused, except that of schema.org, which is known", async () => {
  const page = (context) =>
    JSON.stringify({ "@context": context, "@id": "urn:a", name: "A", knows: { "@id": "urn:b" } });
  const { edges, labels } = await readGraph(page("https://schema.org"));
  assert.equal([edges, labels], [["a knows b"], { a: "A" }]);
  await rejects(read(page("context.jsonld")), /remote context "context.jsonld"/);
  assert.match((await read(page({ knows: `${EX}knows` }))).warnings[0], /does not define, such as "name"/);
});

test("OWL's other syntaxes are named", async () => {
  const owlXml = xml("").replaceAll("rdf:RDF", "Ontology");
  for (const text of [owlXml, `Prefix(:=<${EX}>)\nOntology()`, `Prefix: : <${EX}>\nOntology:`]) {
    await rejects(read(text, { name: "a.owl" }), /Save it as RDF\/XML or Turtle/);
  }
});

test("paths give the same tree however they are written", async () => {
  for (const text of [
    "A\nA > B, C\nA > B, C > D\n",
    "A > B, C > D\n",
    "A>B, C>D\n",
    'id,path\n1,A\n2,"A > B, C"\n3,"A > B, C > D"\n',
    "gid://shop/a-1   : A\ngid://shop/a-1-1 : A > B, C > D\n",
    "1 – A\n2 – A > B, C\n3\u00a0- A > B,\u00a0C > D\nA > B, C\n",
    "10\tA › B, C › D\n",
  ]) {
    assert.equal((await readGraph(text)).edges, ["B, C < A", "D < B, C"], text);
  }
  assert.is((await readGraph("1990 - 99\n1990 - 99 > A\n1990 - 99 > A > 1,000\n")).edges[0], "A < 1990 - 99");
  await rejects(read("A\nA > B\nA > B >\n"), /line 3, is not a path/);
});

test("categories with one name stay apart", async () => {
  const { edges, labels } = await readGraph("A > B > Other\nA > Age >65 > Other\n");
  assert.equal(edges, ["B < A", "A > B > Other < B", "Age >65 < A", "A > Age >65 > Other < Age >65"]);
  assert.equal(Object.values(labels), ["Other", "Other"]);
});

test("a table whose cells hold paths or JSON-LD's keys stays a table", async () => {
  assert.equal((await read("head,tail\ncat,A > B > C\n")).rows, [["cat", "A > B > C", null]]);
  assert.equal((await read("cat\tA > B > C\n")).rows, [["cat", "A > B > C", null]]);
  assert.equal((await read('[{"@id": "1", "head": "a", "tail": "b"}]')).rows, [["a", "b", null]]);
});

test("a mutated file gives the same pairs in any chunks, or a message", async () => {
  const outcome = (source) =>
    readPairs(source).then(
      (pairs) => {
        assert.ok(
          pairs.every(({ head, tail }) => typeof head === "string" && typeof tail === "string" && head && tail),
        );
        return [triples(pairs), originOf(pairs).lines];
      },
      (error) => assert.is(error.name, "RelvecError", error.stack),
    );
  const piece = fc.constantFrom(...'\n "\\!:{}[]<>&,7', "", "null", " > ", "[Term]");
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), piece), { minLength: 1, maxLength: 3 });
  const texts = fc.constantFrom(...Object.values(ONTOLOGY), sample("paths.txt"));
  const property = fc.asyncProperty(texts, fc.noBias(edits), async (original, changes) => {
    let text = original;
    for (const [at, removed, added] of changes) {
      text = text.slice(0, at % text.length) + added + text.slice((at % text.length) + removed);
    }
    assert.equal(await outcome(inChunks(text, 97)), await outcome(new Blob([text])));
  });
  await fc.assert(property, seeded(600));
});

test("OBO Graphs and JSON-LD with any value replaced give pairs or a message", async () => {
  for (const text of [ONTOLOGY.oboGraph, ONTOLOGY.jsonLd]) {
    let values = 0;
    JSON.stringify(JSON.parse(text), (_, value) => (values++ < 0 ? null : value));
    const property = fc.asyncProperty(fc.nat(values), fc.jsonValue({ maxDepth: 1 }), async (place, other) => {
      let at = 0;
      const changed = JSON.stringify(JSON.parse(text), (_, value) => (at++ === place ? other : value), 1);
      await read(changed).then(
        ({ rows }) => assert.ok(rows.every(([head, tail]) => typeof head === "string" && typeof tail === "string")),
        (error) => assert.is(error.name, "RelvecError", error.stack),
      );
    });
    await fc.assert(property, seeded(200));
  }
});

test.run();
