import { test } from "uvu";
import * as assert from "uvu/assert";
import { mergeMentions } from "../../src/index.js";

const said = (head, tail, predicted, probability, more = {}) => ({ head, tail, predicted, probability, ...more });
const brief = (rows) => rows.map((row) => [row.head, row.relation, row.tail, row.probability, row.mentions].join(" "));

test("a triple has the number of its mentions, and its share of what is said of the two terms", async () => {
  const mentions = [
    said("owl", "vole", "eats", 0.6, { sentence: "fair" }),
    said("vole", "owl", "eats", 0.6),
    said("owl", "vole", "eats", 0.9, { sentence: "best", line: 7, note: "of one mention" }),
    said("owl", "vole", "none", 0.99),
    said("owl", "fox", "Other", 0.99),
    said("owl", "bat", undefined, undefined),
    said("fox", "burrow", "lives in", 0.8),
  ];
  const rows = await mergeMentions(mentions);
  assert.equal(brief(rows), ["fox lives in burrow 0.8 1", "owl eats vole 0.5 2", "vole eats owl 0.2 1"]);
  assert.equal([rows[1].sentence, rows[1].line, rows[1].note], ["best", 7, undefined]);
  assert.equal(await mergeMentions(mentions, { minProbability: 0.5 }), rows.slice(0, 2));
  async function* batches() {
    yield* [mentions.slice(0, 2), mentions.slice(2)];
  }
  assert.equal(await mergeMentions(batches()), rows);
});

test("a relation from the tail to the head is turned round, with its offsets and labels", async () => {
  const place = { head_start: 0, tail_start: 19, head_label: "Vole", tail_label: "Owl" };
  const rows = await mergeMentions([
    said("vole", "owl", "^eats", 0.9, place),
    said("vole", "owl", "eats(e2,e1)", 0.5),
    said("owl", "vole", "eats(e1,e2)", 0.5),
    said("vole", "owl", "eats", 0.5, { reversed: true }),
    said("owl", "vole", "^eats", 0.6, { reversed: true }),
  ]);
  assert.equal(brief(rows), ["owl eats vole 0.6 5"]);
  assert.equal([rows[0].head_start, rows[0].tail_start, rows[0].head_label], [19, 0, "Owl"]);
});

test.run();
