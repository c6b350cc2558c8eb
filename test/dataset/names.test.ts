import { test } from "uvu";
import * as assert from "uvu/assert";
import { Names } from "../../src/dataset/names.js";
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

test.run();
