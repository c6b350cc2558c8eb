import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { cluster, loadModel, predict, train } from "../../src/index.js";
import { FORMAT_VERSION } from "../../src/model/file.js";
import { fingerprints } from "../../src/model/fingerprints.js";
import { readPairs } from "../../src/pairs/read.js";
import { close, rejects } from "../support/assert.js";
import { taxonomy } from "../support/graphs.js";
import { randomValues } from "../support/random.js";
import { vectorText, world } from "../support/world.js";

const { vectors, pairs, words } = world();
const encode = (text) => new TextEncoder().encode(text);
const trained = {};
const modelOf = async (model) => {
  trained[model] ??= (await train(pairs, { vectors, model, testShare: 0, threads: 1 })).model;
  return trained[model];
};

test("a saved model answers as the trained one does, and carries other fields along", async () => {
  const asked = [
    { head: words[3], tail: words[4], id: 7 },
    { head: "zzz", tail: "qqq", id: 8 },
  ];
  for (const kind of ["logistic", "mlp"]) {
    const model = await modelOf(kind);
    const rows = await predict(await loadModel(model.toBytes(), { vectors }), asked);
    assert.equal(rows, await model.predict(asked));
    assert.equal(
      rows.map(({ id, predicted }) => [id, predicted]),
      [
        [7, "to-tool"],
        [8, undefined],
      ],
    );
    assert.equal(Object.keys(asked[0]), ["head", "tail", "id"]);
  }
});

test("a pair's answer does not depend on the other pairs, or on how they are batched", async () => {
  const many = world({ triples: 1500 }).pairs;
  for (const kind of ["logistic", "mlp"]) {
    const model = await modelOf(kind);
    const options = { eitherOrder: true, top: 2 };
    const whole = await model.predict(many, options);
    const streamed = [];
    for await (const rows of model.stream([many.slice(0, 7), [], many.slice(7)], options)) streamed.push(...rows);
    assert.equal(streamed, whole);
    const alone = await Promise.all([1499, 3, 700].map((i) => model.predict([many[i]], options)));
    assert.equal(alone.flat(), [whole[1499], whole[3], whole[700]]);
  }
});

test("answers stay right when there are more terms than are kept ready", async () => {
  const wide = world({ terms: 900, triples: 1000, dimensions: 4096 });
  const { model } = await train(wide.pairs.slice(0, 20), {
    vectors: wide.vectors,
    model: "logistic",
    paper: true,
    threads: 1,
  });
  const roomy = await model.predict([...wide.pairs, ...wide.pairs]);
  assert.equal(await model.predict(wide.pairs), roomy.slice(1000));
});

test("top ranks every probability, and minProbability abstains", async () => {
  const model = await modelOf("logistic");
  const [row] = await model.predict([pairs[0]], { top: 9, probabilities: true });
  const ranked = [
    [row.predicted, row.probability],
    [row.predicted2, row.probability2],
    [row.predicted3, row.probability3],
  ];
  assert.equal(
    ranked,
    Object.entries(row.probabilities).sort((a, b) => b[1] - a[1]),
  );
  assert.not("predicted4" in row);
  close(row.probability + row.probability2 + row.probability3, 1, 1e-6);
  const [unsure] = await model.predict([pairs[0]], { minProbability: row.probability + 1e-6 });
  assert.equal([unsure.predicted, unsure.probability], [undefined, row.probability]);
  await rejects(model.predict(pairs, { minProbability: 50 }), /at least 0 and at most 1/);
  await rejects(model.predict(pairs, { top: 0 }), /`top` must/);
  await rejects(model.predict([{ head: "a" }]), /needs a head and a tail/);
  await rejects(model.predict(pairs[0]), /array of pairs/);
});

test("plausibility is scored against near misses, and minPlausibility abstains", async () => {
  const { model, plausibility } = await train(taxonomy(), { threads: 1, testShare: 0.3 });
  assert.ok(plausibility.auc > 0.75 && plausibility.pairs >= 20, JSON.stringify(plausibility));
  const asked = ["oak", "red elm"].map((tail) => ({ head: "young oak", tail }));
  const [right, wrong] = await model.predict(asked, { minPlausibility: 0.5 });
  assert.equal([right.predicted, wrong.predicted, wrong.plausibility < 0.5], ["is_a", undefined, true]);
  await rejects((await modelOf("logistic")).predict(pairs, { minPlausibility: 0.5 }), /needs a model that gives/);
});

test("eitherOrder turns round the pairs that were typed backwards", async () => {
  const directed = pairs
    .concat(world({ triples: 900 }).pairs)
    .filter(({ head, tail }) => /^animal/.test(head) && !/^animal/.test(tail));
  const { model } = await train(directed.slice(10), { vectors, testShare: 0, threads: 1 });
  const typed = directed.slice(0, 10).map(({ head, tail }, i) => (i % 2 ? { head: tail, tail: head } : { head, tail }));
  const rows = await model.predict(typed, { eitherOrder: true });
  assert.equal(
    rows.map(({ head, predicted, reversed }) => [head, predicted, reversed]),
    typed.map(({ head }, i) => [head, directed[i].relation, i % 2 === 1]),
  );
});

test("a model knows its vectors by content", async () => {
  const bytes = (await modelOf("logistic")).toBytes();
  const warningsWith = async (source) => {
    const warnings = [];
    const options = { vectors: source, onWarning: (text) => warnings.push(text) };
    await (await loadModel(bytes, options)).predict([{ head: words[1], tail: words[3] }], {
      onWarning: options.onWarning,
    });
    return warnings.join();
  };
  assert.is(await warningsWith(encode(vectorText(vectors, words, 3))), "");
  assert.is(await warningsWith(encode(vectorText(vectors, [words[3], words[1]]))), "");
  const edited = new Map(words.map((word) => [word, vectors.get(word === words[1] ? words[2] : word)]));
  assert.match(await warningsWith(edited), /1 term another vector than in training/);
  assert.match(await warningsWith({ novel: vectors.get(words[0]) }), /none of the model's terms/);
  const other = world({ seed: 2 }).vectors;
  await rejects(warningsWith(other), /made with other vectors/);
  await rejects(warningsWith({ [words[1]]: other.get(words[1]) }), /made with other vectors/);
  await rejects(warningsWith(world({ dimensions: 8 }).vectors), /9 dimensions/);
  await rejects(loadModel(bytes), /`vectors`/);
});

test("prints equal their naive twin for every remainder", async () => {
  for (let dimensions = 1; dimensions <= 9; dimensions++) {
    const printsOf = (input, terms) => fingerprints({ dimensions, input }, terms, new Run());
    const identity = Float32Array.from({ length: dimensions ** 2 }, (_, i) => Number(i % (dimensions + 1) === 0));
    const signs = (await printsOf(identity, dimensions)).filter(Boolean);
    assert.equal([...signs.map(Math.abs)], Array(dimensions).fill(1));
    const input = randomValues(2 * dimensions);
    const naive = Array(8).fill(0);
    for (const [i, value] of input.entries())
      naive[4 * Math.floor(i / dimensions) + ((i % dimensions) % 4)] += signs[i % dimensions] * value;
    close(await printsOf(input, 2), naive, 1e-6);
  }
});

test("a damaged, cut, foreign or newer file is refused", async () => {
  const bytes = (await modelOf("logistic")).toBytes();
  assert.is(Buffer.from(bytes).readUInt32LE(12), crc32(bytes.subarray(16)));
  const load = (own) => loadModel(own, { vectors });
  for (let at = 0; at < bytes.length; at += at < 30 ? 1 : 211) {
    await rejects(load(bytes.subarray(0, at)), /damaged|is empty/);
    await rejects(load(bytes.with(at, bytes[at] ^ 1)), /damaged|not a relvec model|Update relvec/);
  }
  await rejects(load(bytes.with(8, FORMAT_VERSION + 1)), /model format 3.*Update relvec/);
  await rejects(load(encode("head\ttail\n")), /not a relvec model/);
});

test("the committed files of each format version give the answers that they gave when they were made", async () => {
  for (let version = 1; version <= FORMAT_VERSION; version++) {
    const file = (name) => new URL(`../classify/models/${version}/${name}`, import.meta.url);
    for (const [kind, expected] of Object.entries(JSON.parse(readFileSync(file("answers.json"), "utf8")))) {
      const model = await loadModel(file(`${kind}.model`));
      const rows = await model.predict(expected.map(({ head, tail, sentence }) => ({ head, tail, sentence })));
      assert.equal(
        [model.kind, rows.map(({ predicted }) => predicted)],
        [kind.split("-")[0], expected.map(({ predicted }) => predicted)],
      );
      for (const key of ["probability", "plausibility"])
        close(
          rows.map((row) => row[key] ?? 0),
          expected.map((row) => row[key] ?? 0),
          1e-4,
        );
    }
  }
});

test("a term of an RDF graph is reached by its IRI, its prefixed name or its label", async () => {
  const id = (word) => `ex:C${words.indexOf(word)}`;
  const turtle = [
    "@prefix ex: <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .",
    ...words.map((word, i) => `${id(word)} rdfs:label "${i === 59 ? words[56] : word}" .`),
    ...pairs.map(({ head, tail, relation }) => `${id(head)} ex:${relation} ${id(tail)} .`),
  ].join("\n");
  const result = await train(await readPairs(encode(turtle)), { vectors, testShare: 0, threads: 1, epochs: 3 });
  const model = await loadModel(result.model.toBytes(), { vectors });
  const warnings = [];
  const tails = ["http://example.org/C1", "<http://example.org/C1>", "ex:C1", words[1].toUpperCase(), words[56]];
  const rows = await model.predict(
    tails.map((tail) => ({ head: "ex:C0", tail })),
    { onWarning: (text) => warnings.push(text) },
  );
  assert.is(new Set(rows.slice(0, 4).map(({ plausibility }) => plausibility)).size, 1);
  assert.equal([rows[2].head_label, rows[2].tail_label], [words[0], words[1]]);
  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /ambiguous \(http:\/\/example.org\/C5[69], http:\/\/example.org\/C5[69]\)/);
});

test("a term of which nothing is known is named, and its row has no plausibility and no certainty", async () => {
  const [head, tail] = words;
  const asked = [
    { head, tail },
    { head: "qqzzx", tail },
    { head, tail: "qqzzx" },
    { head: "qqzzx", tail: "zzqqx" },
    { head: "qqzzx", tail: "qqzzx" },
  ];
  const clusters = await (await cluster(pairs, { vectors, k: 3, threads: 1 })).toModel();
  for (const model of [await modelOf("mlp"), await modelOf("logistic"), clusters]) {
    const rows = await model.predict(asked, { eitherOrder: true, probabilities: true });
    assert.equal(
      rows.map((row) => row.unknown),
      [undefined, "qqzzx", "qqzzx", "qqzzx, zzqqx", "qqzzx"],
    );
    assert.equal(
      rows.map((row) => row.plausibility !== undefined),
      [model.kind === "mlp", false, false, false, false],
    );
    assert.is(model.columns({ top: 2 }).at(-1), "unknown");
    if (model === clusters) continue;
    assert.ok(rows[1].probability > 0.4 && rows[1].probability < 0.94);
    close(
      Object.values(rows[1].probabilities).reduce((a, b) => a + b),
      1,
      1e-6,
    );
  }
});

test("a term is known by its edges, and a vector counts only if the model reads vectors", async () => {
  const own = [
    ...pairs.filter(({ head, tail }) => ![head, tail].includes(words[0])),
    { ...pairs[0], head: "qqzzx", tail: words[1] },
  ];
  const asked = [{ head: "qqzzx", tail: words[0] }];
  const unknownWith = async (features) => {
    const { model } = await train(own, { vectors, features, epochs: 1, testShare: 0, threads: 1 });
    return (await model.predict(asked))[0].unknown;
  };
  assert.is(await unknownWith(["concat", "graph"]), undefined);
  assert.is(await unknownWith(["concat"]), "qqzzx");
  assert.is(await unknownWith(["graph"]), words[0]);
});

test("a model of no vectors loads without a warning", async () => {
  const warnings = [];
  const onWarning = (text) => warnings.push(text);
  const { model } = await train(pairs, { vectors: "none", epochs: 2, testShare: 0, threads: 1 });
  const saved = await loadModel(model.toBytes(), { onWarning });
  const [known, half] = await saved.predict([pairs[0], { ...pairs[0], tail: "qqzzx" }], { onWarning });
  assert.equal([known.predicted, known.unknown, half.unknown, warnings], [pairs[0].relation, undefined, "qqzzx", []]);
});

test("excludeStated shares a pair's probability among the relations that the graph does not state", async () => {
  const [once, thrice] = pairs;
  const more = ["to-animal", "to-tool", "to-place"].map((relation) => ({ ...thrice, relation }));
  const { model } = await train([...pairs, ...more], { vectors, epochs: 2, testShare: 0, threads: 1 });
  const asked = [once, thrice, { head: words[0], tail: "qqzzx" }];
  const plain = await model.predict(asked, { probabilities: true, top: 3 });
  const rows = await model.predict(asked, { probabilities: true, top: 3, excludeStated: true });
  assert.equal([plain[0].predicted, rows[0].predicted], [once.relation, plain[0].predicted2]);
  close(rows[0].probability, plain[0].probability2 / (plain[0].probability2 + plain[0].probability3), 1e-6);
  assert.equal([rows[0].probabilities[once.relation], rows[0].predicted3], [0, undefined]);
  assert.equal([rows[1].predicted, rows[1].probability, rows[1].unknown], [undefined, undefined, undefined]);
  assert.equal(rows[2], plain[2]);
  await rejects((await modelOf("logistic")).predict(asked, { excludeStated: true }), /holds its graph/);
});

test("nothing that the caller changes afterwards changes a model or an answer", async () => {
  const options = {
    vectors: [vectors],
    hidden: [8],
    features: ["concat", "graph"],
    epochs: 1,
    testShare: 0,
    threads: 1,
  };
  const result = await train(pairs, options);
  const { model } = result;
  const [bytes, expected] = [model.toBytes(), await model.predict(pairs, { top: 2 })];
  for (const list of [model.relations, model.features, result.features]) list.reverse();
  for (const list of [options.vectors, options.hidden]) list.length = 0;
  await model.close();
  for (const call of [(...args) => model.predict(...args), (...args) => predict(model, ...args)]) {
    const [batch, settings] = [structuredClone(pairs), { top: 2 }];
    const pending = call(batch, settings);
    batch[0].head = "changed";
    batch.length = 0;
    settings.eitherOrder = true;
    assert.equal(await pending, expected);
  }
  assert.equal(model.toBytes(), bytes);
  const [row] = await model.predict([JSON.parse('{ "head": "a", "tail": "b", "__proto__": { "c": 1 } }')]);
  assert.equal([Object.hasOwn(row, "__proto__"), row.c], [true, undefined]);
});

test("a stream can be cancelled while its batches stall", async () => {
  const controller = new AbortController();
  async function* stalled() {
    setTimeout(() => controller.abort("enough"));
    yield await new Promise(() => {});
  }
  const stream = (await modelOf("logistic")).stream(stalled(), { signal: controller.signal });
  assert.is(await stream.next().catch((reason) => reason), "enough");
});

test.run();
