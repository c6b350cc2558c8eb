import { test } from "uvu";
import * as assert from "uvu/assert";
import { loadModel, readPairs, suggest, train } from "../../src/index.js";
import { rejects } from "../support/assert.js";
import { citizens, keyOf, taxonomy, triple, withhold } from "../support/graphs.js";

const [graph, removed] = withhold(citizens(), 0.1);
const [stated, missing] = [graph, removed].map((edges) => new Set(edges.map(keyOf)));
const result = await suggest(graph, { top: 300, threads: 1 });
const { model } = result;
const tree = await suggest(taxonomy(), { threads: 1, vectors: "none" });

test("it finds the edges that were removed, best first, and none that is stated", () => {
  const { rows, scores, warnings } = result;
  assert.equal(warnings, []);
  assert.is(new Set(rows.map(keyOf)).size, 300);
  assert.not(rows.some((row) => stated.has(keyOf(row))));
  assert.ok(rows.every((row, i) => !i || row.probability <= rows[i - 1].probability));
  assert.ok(rows.slice(0, 20).filter((row) => missing.has(keyOf(row))).length >= 15);
  assert.ok(scores.mrr > scores.baselines.count.mrr + 0.2);
});

test("edges with no relation are a graph of one", async () => {
  const edges = taxonomy().map(({ head, tail }) => ({ head, tail }));
  const { scores, model, warnings } = await suggest(edges, { threads: 1, vectors: "none" });
  assert.equal([model.relations, scores.mrr], [["related"], tree.scores.mrr]);
  assert.match(warnings[0], "edges of one");
});

test("the probabilities add up to about the number of right suggestions", () => {
  const expected = result.rows.reduce((sum, { probability }) => sum + probability, 0);
  const right = result.rows.filter((row) => missing.has(keyOf(row))).length;
  assert.ok(Math.abs(expected - right) < 0.35 * right, `${expected} expected, and ${right} right`);
});

test("where most edges are stated both ways, the other halves are nearly sure", async () => {
  const friends = citizens(1500).filter(({ relation }) => relation === "knows");
  const [kept, lost] = withhold([...friends, ...friends.map(({ head, tail }) => triple(tail, "knows", head))], 0.1);
  const { rows } = await suggest(kept, { top: 100, threads: 1, vectors: "none" });
  const mean = rows.reduce((sum, { probability }) => sum + probability, 0) / rows.length;
  const right = rows.filter((row) => lost.some((edge) => keyOf(edge) === keyOf(row))).length / rows.length;
  assert.ok(right > 0.9 && mean > right - 0.15, `${mean} expected, and ${right} right`);
});

test("every edge in the evidence is in the graph, and the planted rule is found", () => {
  let edges = 0;
  for (const { evidence } of result.rows) {
    for (const [, from, back, relation, to] of evidence.matchAll(/(?=\b([A-Z]\d+) (←?)–?(\w+)[→–] (\w+))/g)) {
      assert.ok(stated.has(back ? `${to} ${relation} ${from}` : `${from} ${relation} ${to}`), evidence);
      edges++;
    }
  }
  assert.ok(edges > 300);
  const rule = result.rules.find(({ relation }) => relation === "citizen_of");
  assert.is(rule.path, "–born_in→ · –in→");
  assert.ok(rule.hits > 0.8 * rule.total);
});

test("neither the threads nor the order of the rows change a byte", async () => {
  const again = await suggest(graph.toReversed(), { top: 300, threads: 3 });
  assert.equal([again.rows, again.scores], [result.rows, result.scores]);
  assert.ok(Buffer.from(again.model.toBytes()).equals(model.toBytes()));
});

test("a saved model gives the same rows, and answers queries in their order", async () => {
  const loaded = await loadModel(model.toBytes());
  assert.equal(await loaded.suggest({ top: 300 }), result.rows);
  const lost = result.rows.find((row) => row.relation === "citizen_of" && missing.has(keyOf(row)));
  const queries = [triple("?", "born_in", "C3"), { ...lost, tail: "?" }];
  const rows = await loaded.suggest({ queries, top: 2 });
  assert.equal(
    rows.map(({ line }) => line),
    [1, 1, 2, 2],
  );
  assert.equal([rows[0].tail, keyOf(rows[2])], ["C3", keyOf(lost)]);
  assert.is(keyOf((await loaded.suggest({ head: lost.head }))[0]), keyOf(lost));
  assert.ok((await loaded.suggest({ tail: lost.tail, top: 20 })).every(({ tail }) => tail === lost.tail));
  assert.ok((await loaded.suggest({ relation: "knows" })).every(({ relation }) => relation === "knows"));
  const [judged] = await loaded.suggest({ head: lost.head, tail: lost.tail });
  assert.equal(judged, lost);
  await loaded.close();
});

test("test triples with unseen terms or relations count, and validation triples are never suggested", async () => {
  const known = await suggest(model, { test: removed });
  const unseen = [triple("P9001", "born_in", "P9002"), triple("P1", "likes", "P2")];
  const { scores, rows } = await suggest(model, { test: [...removed, ...unseen] });
  assert.equal([scores.triples, rows], [removed.length + 2, []]);
  assert.ok(scores.mrr < known.scores.mrr && scores.mrr > 0.9 * known.scores.mrr);
  const told = await suggest(graph, { validation: removed, threads: 1 });
  assert.not(told.rows.some((row) => missing.has(keyOf(row))));
});

test("new terms are placed by their names and their texts", async () => {
  const terms = { X1: "jackdaw: a kind of crow" };
  const rows = await tree.model.suggest({ new: ["spotted owl", "", "X1"], terms, top: 1 });
  assert.equal(
    rows.map((row) => [row.head, row.line]),
    [
      ["spotted owl", 1],
      ["X1", 3],
    ],
  );
  assert.is(rows[0].tail, "owl");
  assert.ok(rows[0].probability > 0.5);
  assert.match(rows[0].evidence, "“owl”");
  assert.match(rows[1].tail, "crow");
});

test("edges with a probability of 0.00 are left out, unless `top` or both ends ask for them", async () => {
  const question = { head: "P1", relation: "born_in" };
  const asked = await suggest(model, { ...question, top: 10 });
  assert.equal([asked.rows.length, asked.rows[0].probability.toFixed(2), asked.warnings], [10, "0.00", []]);
  const { rows, warnings } = await suggest(model, question);
  assert.equal(rows, []);
  assert.match(warnings.join(), "No new edge is likely: each");
  assert.equal(await model.suggest({ ...question, tail: asked.rows[0].tail }).then(({ length }) => length), 1);
  const { head } = result.rows[0];
  const likely = (await model.suggest({ head, top: 100 })).filter(({ probability }) => probability >= 0.005);
  assert.ok(likely.length > 0 && likely.length < 100);
  assert.equal(await model.suggest({ head }), likely);
});

test("a label with a colon, a comma or brackets names its term, in a question and in the evidence", async () => {
  const ids = [
    ...new Set(result.rows.filter((row) => row.evidence.startsWith(`${row.head} `)).map(({ head }) => head)),
  ];
  const terms = { [ids[0]]: "Bach: the father", [ids[1]]: "Bach, Carl", [ids[2]]: "Mercury (singer)" };
  const named = await suggest(graph, { terms, top: 1, threads: 1, vectors: "none" });
  for (const [id, label] of Object.entries(terms)) {
    const { rows, warnings } = await suggest(named.model, { head: label, top: 10 });
    assert.equal([rows[0].head, warnings], [id, []]);
    assert.ok(rows.some(({ evidence }) => evidence.includes(label)));
  }
  assert.is((await named.model.suggest({ head: "Mercury", top: 1 }))[0].head, ids[2]);
});

test("the evidence calls a new term by its name, however short its definition", async () => {
  const [row] = await tree.model.suggest({ new: ["jackdaw"], terms: { jackdaw: "a small crow" }, top: 1 });
  assert.match(row.evidence, /^jackdaw shares/);
});

test("terms that differ only in case are pointed out", async () => {
  const { warnings } = await suggest([...taxonomy(), triple("barn owl", "is_a", "Owl")], { top: 1, vectors: "none" });
  assert.match(warnings.join(), 'count as different terms: "Owl" and "owl".');
});

test("in a hierarchy, no suggestion follows from the graph or closes a cycle", async () => {
  const parents = new Map(taxonomy().map(({ head, tail }) => [head, tail]));
  const isAbove = (a, b) => a === b || (parents.has(b) && isAbove(a, parents.get(b)));
  const queries = ["red oak", "oak", "tree"].flatMap((term) => [triple(term, "is_a", "?"), triple("?", "is_a", term)]);
  const rows = await tree.model.suggest({ queries, top: 200 });
  assert.ok(rows.length > 400);
  assert.not(rows.some(({ head, tail }) => isAbove(head, tail) || isAbove(tail, head)));
});

test("no suggestion puts a term in two classes that the ontology declares disjoint", async () => {
  const iri = (name) => `<http://example.org/${name.replace(" ", "_")}>`;
  const edges = taxonomy().map(({ head, tail }) => `${iri(head)} rdfs:subClassOf ${iri(tail)} .`);
  const answers = async (axiom) => {
    const text = ["@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .", ...edges, axiom].join("\n");
    const { model } = await suggest(await readPairs(new File([text], "tree.ttl")), { threads: 1, vectors: "none" });
    const rows = await (await loadModel(model.toBytes())).suggest({
      head: "red oak",
      relation: "subClassOf",
      top: 200,
    });
    return ["owl", "cod"].map((name) => rows.some(({ tail }) => tail.endsWith(`/${name}`)));
  };
  assert.equal(await answers(""), [true, true]);
  assert.equal(await answers(`${iri("tree")} <http://www.w3.org/2002/07/owl#disjointWith> ${iri("bird")} .`), [
    false,
    true,
  ]);
});

test("an edge that is stated both ways does not vouch for itself, and a missing half comes first", async () => {
  const friends = graph.filter(({ relation }) => relation === "knows");
  const halves = friends.slice(1).map(({ head, tail }) => triple(tail, "known_by", head));
  const { rows, scores } = await suggest([...graph, ...halves], { threads: 1 });
  assert.is(keyOf(rows[0]), `${friends[0].tail} known_by ${friends[0].head}`);
  assert.ok(scores.relations.find(({ relation }) => relation === "knows").mrr < 0.7);
});

test("bad questions and a tiny graph get clear messages", async () => {
  await rejects(model.suggest({ relation: "citizen of" }), /nearest relations are "citizen_of"/);
  await rejects(model.suggest({ queries: [triple("P1", "knows", "P2")] }), /Query 1: .*has none/);
  await rejects(model.suggest({ queries: [triple("?", "knows", "?")] }), /it for both/);
  await rejects(model.suggest({ queries: [triple("?", "knows", "P1")], head: "P1" }), /does not go with `head`/);
  await rejects(tree.model.suggest({ new: ["qzxv"] }), /Nothing is known of "qzxv"/);
  await rejects(tree.model.suggest({ head: "hawkk" }), /Did you mean "hawk"/);
  await rejects(suggest(graph.slice(0, 9)), /9 edges, too few/);
  await rejects(suggest(graph.map((_, i) => triple(`A${i}`, "r", `B${i}`))), /a term in common/);
  await rejects(suggest(model, { validation: removed }), /`validation` is for learning/);
  await rejects(model.predict([{ head: "P1", tail: "P2" }]), /suggests edges/);
  const pairs = [triple("wheel", "part_of", "car"), triple("oak", "is_a", "tree")];
  await rejects(suggest((await train(pairs, { model: "logistic", testShare: 0 })).model), /labels pairs/);
  const warnings = [];
  const rows = await tree.model.suggest({ new: ["qzxv", "snowy owl"], onWarning: (text) => warnings.push(text) });
  assert.ok(rows.length && rows.every(({ line }) => line === 2));
  assert.match(warnings.join(), /No suggestions for 1 term/);
});

test.run();
