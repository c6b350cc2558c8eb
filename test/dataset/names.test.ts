import { test } from "uvu";
import * as assert from "uvu/assert";
import { Names } from "../../src/dataset/names.js";
import { findRelation } from "../../src/dataset/relations.js";
import { Dictionary } from "../../src/dataset/triples.js";
import { Run } from "../../src/engine/run.js";

test("an IRI with no label is found by its last part, unless another has that too", () => {
  const terms = ["http://a.org/Milan", "http://a.org/Paris", "http://b.org/x#Paris", "http://a.org/Q90", "Rome"];
  const naming = { labels: new Map([["http://a.org/Q90", "Lyon"]]), prefixes: new Map() };
  const [names, run] = [new Names(new Dictionary(terms), naming), new Run()];
  assert.equal(
    ["Milan", "milan", "Lyon", "rome", "Paris"].map((text) => names.resolve(text, run)),
    [terms[0], terms[0], terms[3], "rome", "Paris"],
  );
  assert.match(run.warnings.join(), '"Paris" is ambiguous');
});

test("an OBO file's ids and its OWL file's IRIs find each other, and a space stands for an underscore", () => {
  const obo = "http://purl.obolibrary.org/obo/";
  const terms = ["GO:0001", `${obo}PATO_0002`, "http://a.org/red_oak"];
  const naming = { labels: new Map(), prefixes: new Map() };
  const names = new Names(new Dictionary(terms), naming);
  assert.equal(
    [`${obo}GO_0001`, "PATO:0002", "red oak"].map((text) => names.resolve(text, new Run())),
    terms,
  );
  const subclass = "http://www.w3.org/2000/01/rdf-schema#subClassOf";
  assert.is(findRelation("is_a", new Set([subclass]), naming), subclass);
  assert.is(findRelation(subclass, new Set(["is_a"]), naming), "is_a");
});

test.run();
