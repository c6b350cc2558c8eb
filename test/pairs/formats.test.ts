import { test } from "uvu";
import * as assert from "uvu/assert";
import { labelledPairs } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { read } from "./support.js";

const SEMEVAL = [
  ['1\t"A <e1>Wheel</e1> of a <e2>car</e2>."', "Component-Whole(e1,e2)"],
  ['2\t"The <e1>ice cream</e1> <e2>van</e2>."', "Content-Container(e1,e2)"],
  ['3\t"A <e1>cat</e1> and a <e2>cup</e2>."', "Other"],
];

test("SemEval is read with or without labels, and selected as in the first paper", async () => {
  const labelled = SEMEVAL.map((record) => `${record.join("\n")}\nComment:\n\n`).join("");
  const select = ["single-words", "no-other", "no-direction", "lower-case"];
  const chosen = await read(labelled, { select });
  assert.equal(chosen.rows, [["wheel", "car", "Component-Whole"]]);
  assert.match(chosen.warnings[0], /kept 1 of 3 pairs/);
  assert.equal((await read(SEMEVAL.map(([sentence]) => sentence).join("\n"))).rows[1], ["ice cream", "van", null]);
  await rejects(read(labelled + SEMEVAL[0][0]), /line 13, has no label/);
  await rejects(read(labelled.replace("<e2>van", "van")), /line 5, needs one term/);
  await rejects(read(labelled, { select: ["nouns"] }), /`select` must be one of/);
});

test("a file of another kind is named", async () => {
  const kinds = {
    "a web page": "<!DOCTYPE html>\n<p>a,b</p>",
    XML: '<?xml version="1.0"?>\n<rdf:RDF/>',
    GraphML: "<?xml version='1.0'?>\n<graphml>",
    "Git LFS": "version https://git-lfs.github.com/spec/v1\nsize 1",
    Markdown: "```csv\na,b\n```",
    Parquet: "PAR1\x15\x04\x15\x10",
    YAML: "- head: a\n  tail: b\n",
    "a graph in DOT": "digraph G {\n  a -> b\n}",
    "print of a dict": "[{'head': 'a', 'tail': 'b'}]",
    "backslash before a quote": 'head,tail\n"a \\"b\\" c",d\n',
    pickle: "\x80\x04\x95abcde",
    "old Excel": "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "file of vectors": "2 3\nwheel 0.1 -0.2 0.3\n",
    "line 2, is not UTF-8": "a,b\ncaf\xe9,shop\n",
    "line 1, has a zero byte": "a\0,\0b\0\n\0",
  };
  for (const [kind, text] of Object.entries(kinds)) await rejects(read(Buffer.from(text, "latin1")), kind);
  await rejects(read(Buffer.from("6919 400\nthe \xff", "latin1"), { name: "words.bin" }), "file of vectors");
});

test("input past the limits is refused", async () => {
  await rejects(read("a,".repeat(20000)), /limit of 16,384 columns/);
  await rejects(read(`[{"head":"a","tail":${"[".repeat(1e5)}${"]".repeat(1e5)}}]`), /too deeply nested/);
  await rejects(read(`a,b\n${"x".repeat(17 << 20)}`), /line 2, is longer than the limit of 16 MiB/);
  await rejects(read(`head,tail\n"a,b\n${"c,d\n".repeat(1 << 19)}`), /line 2, has a quote that is not closed/);
});

test("clusters are the labels of pairs that have no relation", () => {
  assert.is(labelledPairs([{ head: "a", tail: "b", cluster: 2 }])[0].relation, "2");
  assert.is(labelledPairs([{ head: "a", tail: "b", relation: "r", cluster: 2 }])[0].relation, "r");
});

test.run();
