import { test } from "uvu";
import * as assert from "uvu/assert";
import { labelled, nameRelations } from "../../src/report/data/labels.js";

test("a serial number keeps its prefix beside the label, but not its IRI", () => {
  const terms = ["HGNC:10848", "http://www.wikidata.org/entity/Q42", "http://example.org/Wheel"];
  const labels = new Map(terms.map((term) => [term, "name"]));
  assert.equal(
    terms.map((term) => labelled(term, labels)),
    ["name (HGNC:10848)", "name (Q42)", "name"],
  );
});

test("a relation and its negation get short names", () => {
  const relations = ["http://example.org/P1", "not http://example.org/P1", "not a part"];
  const labels = new Map([[relations[0], "part of"]]);
  assert.equal(nameRelations({ relations }, labels).relations, ["part of", "not part of", "not a part"]);
});

test.run();
