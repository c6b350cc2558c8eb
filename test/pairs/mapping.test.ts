import { test } from "uvu";
import * as assert from "uvu/assert";
import { readMapping, readTerms } from "../../src/index.js";
import { readTermList, readWordTable } from "../../src/pairs/mapping.js";
import { rejects } from "../support/assert.js";
import { bytesOf } from "./support.js";

const mapping = async (text, options) => Object.fromEntries(await readMapping(bytesOf(text), options));

const TABLES = {
  "no header": "Q1\twheel\nQ2\tcar\n",
  "a title and a comment": "# nodes\nMy nodes\n\nID,Name\r\nQ1,wheel\r\nQ2,car\r\n",
  "KGX's short and repeated rows": "id\tcategory\tname\ttaxon\nQ1\tx\twheel\ty\nQ2\tx\tcar\nQ2\tx\tcar\nQ3\tx\n",
  "Neo4j's header": "thingId:ID(Thing),:LABEL,name:string\nQ1,Thing,wheel\nQ2,Thing,car\n",
  "pandas' index and longer names": ",node_id,node_type,node_name\n0,Q1,x,wheel\n1,Q2,x,car\n",
  "pandas' default names": ",0,1\n0,Q1,wheel\n1,Q2,car\n",
  "a source beside the name": "id,name,source\nQ1,wheel,x\nQ2,car,x\n",
  "a known key and any other name": "relation,group\nQ1,wheel\nQ2,car\n",
  "only definitions": "term,definition\nQ1,wheel\nQ2,car\n",
  "old and new": "count,old name,new name\n3,Q1,wheel\n4,Q2,car\n",
  "JSON Lines": '{"id":"Q1","properties":{"name":"wheel"}}\n{"id":"Q2","properties":{"name":"car"}}\n',
  "an object for each id": '{"Q1":{"label":"wheel","wiki":"x"},"Q2":{"label":"car","wiki":"y"}}',
  "a list for each id": '{"Q1":["wheel","it turns"],"Q2":["car","it goes"]}',
  "nodes and links":
    '{"nodes":[{"id":"Q1","name":"wheel"},{"id":"Q2","name":"car"}],"links":[{"source":"Q1","target":"Q2"}]}',
};
for (const [form, text] of Object.entries(TABLES)) {
  test(`a mapping with ${form}`, async () => assert.equal(await mapping(text), { Q1: "wheel", Q2: "car" }));
}

test("OpenKE's numbers are the keys", async () => {
  assert.equal(await mapping("2\nwheel\t0\ncar\t1\n"), { 0: "wheel", 1: "car" });
  assert.equal(await mapping("wheel\t0\ncar\t1\n"), { wheel: "0", car: "1" });
});

test("a mapping's columns are chosen by name or number, or asked for", async () => {
  const text = "nr,wort,art\n007,Rad,x\n";
  await rejects(mapping(text), /cannot tell which two columns.*`columns: "1,2"`/);
  assert.equal(await mapping(text, { columns: "nr,art" }), { "007": "x" });
  assert.equal(await mapping("id,name,x\na,b,c\n", { columns: "3,1" }), { c: "a" });
  await rejects(mapping(text, { columns: "nr,name" }), /does not have the columns.*"nr", "wort"/);
});

test("faults in a mapping are placed", async () => {
  await rejects(mapping("a\tb\na\tc\n"), /line 2, gives "a" a second value/);
  await rejects(mapping("a\tb\nc\td\ne\tf\tg\n"), /line 3, expected 2 fields, found 3/);
  await rejects(mapping("a\tb\nc\td\ne f\n"), /line 3, expected 2 fields, found 1/);
  await rejects(mapping(""), /has no such row/);
});

test("a term's label is kept apart from its longer text", async () => {
  const files = [
    "id\tname\tsynonym\tdescription\nX:1\tcar\tauto|motorcar\tIt goes.\nX:2\twheel\n",
    'format-version: 1.2\n\n[Term]\nid: X:1\nname: car\ndef: "It goes." []\nsynonym: "auto" EXACT []\nsynonym: "motorcar" EXACT []\n\n[Term]\nid: X:2\nname: wheel\nis_a: X:1\n',
  ];
  for (const file of files) {
    const { labels, texts } = await readTerms(bytesOf(file));
    assert.equal([labels.get("X:1"), labels.get("X:2")], ["car", "wheel"]);
    assert.equal([...texts], [["X:1", "car, auto, motorcar: It goes."]]);
  }
});

test("the words of a matrix are put in the order of its rows", async () => {
  const tables = [
    "1\tcar\n0\twheel\n2\toak\n",
    "0 wheel\n1 car\n2 oak\n",
    "id\tlabel\n0\twheel\n1\tcar\n2\toak\n",
    "3\noak\t2\nwheel\t0\ncar\t1\n",
    "word\tcount\nwheel\t3\ncar\t2\noak\t1\n",
    "kind,id,name\nx,wheel,a\nx,car,b\nx,oak,c\n",
    ",0\n0,wheel\n1,car\n2,oak\n",
    '{"car":1,"wheel":0,"oak":2}',
    '["wheel","car","oak"]',
  ];
  for (const text of tables) assert.equal(await readWordTable(bytesOf(text)), ["wheel", "car", "oak"], text);
  assert.equal(await readWordTable(bytesOf("id,name\nQ1,wheel\n"), { columns: "name" }), ["wheel"]);
});

test("a plain list of words is no table, whatever its words", async () => {
  for (const text of [
    "name\nid\n",
    "<unk>\n<s>\n",
    "the 9\nof 8\n",
    ',\n"\nnew york\n',
    "[\n]\n{\n",
    "```\na\n",
    "route 66\napollo 11\n",
  ]) {
    assert.is(await readWordTable(bytesOf(text)), undefined, text);
  }
});

test("a list of terms keeps their lines, as a plain list or a table", async () => {
  const list = (text, name) => readTermList(new File([text], name));
  assert.equal((await list("ice cream\n\nParis, Texas", "new.txt")).terms, ["ice cream", "", "Paris, Texas"]);
  assert.equal((await list('term\nice cream\n"Paris, Texas"\n', "new.csv")).terms, ["", "ice cream", "Paris, Texas"]);
  assert.equal((await list("ice cream\nhot dog\n", "new.csv")).terms, ["ice cream", "hot dog"]);
  const { terms, labels } = await list("id,name\nQ1,wheel\nQ2\n", "new.txt");
  assert.equal([terms, [...labels]], [["", "Q1", "Q2"], [["Q1", "wheel"]]]);
  await rejects(list("\n", "new.txt"), /has no terms/);
});

test.run();
