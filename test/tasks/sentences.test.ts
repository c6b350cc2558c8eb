import { readFileSync, writeFileSync } from "node:fs";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { crossFolds, holdOut } from "../../src/dataset/split.js";
import {
  cluster,
  compare,
  embed,
  evaluate,
  loadModel,
  readPairs,
  similar,
  streamPairs,
  train,
} from "../../src/index.js";
import { range } from "../../src/util/arrays.js";
import { close, rejects } from "../support/assert.js";
import { relvec, scratch } from "../support/cli.js";
import { mentionWorld, PHRASES } from "../support/world.js";

const { vectors, mentions, words } = mentionWorld();
const options = { vectors, threads: 1, hidden: [32] };
const bare = mentions.map(({ sentence, ...pair }) => pair);
const trained = train(mentions.slice(60), { ...options, test: mentions.slice(0, 60) });
const [head, tail] = words;
const asked = ["leads to", "was poured into", "was made by"].map((phrase) => ({
  head,
  tail,
  sentence: `${head} ${phrase} ${tail}`,
}));

test("the sentence decides, in train, in a saved model and in evaluate", async () => {
  const { model, scores, features, pairs } = await trained;
  assert.equal([features.at(-1), pairs.mentions], ["sentence", 180]);
  assert.ok(scores.accuracy > 0.95, `${scores.accuracy}`);
  const loaded = await loadModel(model.toBytes(), { vectors });
  const rows = await loaded.predict([...asked, { head: "qq", tail: "zz", sentence: "qq was made by zz" }]);
  assert.equal(
    rows.map(({ predicted }) => predicted),
    ["causes", "inside", "made", "made"],
  );
  assert.equal((await evaluate(loaded, mentions.slice(0, 60))).rows, (await trained).rows);
});

test("predict names the line of a row whose terms are not in its sentence, from a stream too", async () => {
  const { model } = await trained;
  const rows = [...asked, { head, tail, sentence: "Nothing here." }].map((row) => Object.values(row).join("\t"));
  const file = new TextEncoder().encode(["head\ttail\tsentence", ...rows].join("\n"));
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  await model.predict(await readPairs(file), { onWarning });
  for await (const _ of model.stream(streamPairs(file), { onWarning }));
  assert.is(warnings.filter((warning) => /not found.* on line 5/.test(warning)).length, 2);
});

test("a bare pair gets the very answer of a model that saw no sentence", async () => {
  const without = await train(bare.slice(60), { ...options, testShare: 0 });
  const unseen = [...bare.slice(0, 9), { head, tail, sentence: " " }];
  assert.equal(await (await trained).model.predict(unseen), await without.model.predict(unseen));
});

test("a mention's answer depends neither on the other rows nor on the threads", async () => {
  const { model } = await trained;
  const mixed = Array.from(range(1200), (i) => (i % 3 ? mentions : bare)[i % 240]);
  const whole = await model.predict(mixed, { eitherOrder: true, threads: 2 });
  for (const i of [1, 3, 1199]) assert.equal(await model.predict([mixed[i]], { eitherOrder: true }), [whole[i]]);
  const again = await train(mentions.slice(60), { ...options, threads: 2, testShare: 0 });
  assert.equal(again.model.toBytes(), model.toBytes());
});

test("answers stay right when there are more words than are kept ready", async () => {
  const { model } = await trained;
  const noise = (i) => Array.from(range(20), (j) => (20 * i + j).toString(36)).join(" ");
  const rows = Array.from(range(3000), (i) => ({
    ...mentions[i % 240],
    sentence: `${noise(i)} ${mentions[i % 240].sentence} ${noise(i + 3000)}`,
  }));
  const inParts = [];
  for (let i = 0; i < rows.length; i += 250) inParts.push(...(await model.predict(rows.slice(i, i + 250))));
  assert.equal(inParts, await model.predict(rows));
});

test("eitherOrder turns round a pair that its sentence has the other way", async () => {
  const [row] = await (await trained).model.predict([{ ...asked[0], head: tail, tail: head }], { eitherOrder: true });
  assert.equal([row.predicted, row.reversed], ["causes", true]);
});

test("features and paper leave the sentence out, and logistic regression says that it does", async () => {
  const few = { ...options, epochs: 2 };
  for (const own of [{ features: ["concat", "product", "graph"] }, { paper: true }]) {
    const [a, b] = [await train(mentions, { ...few, ...own }), await train(bare, { ...few, ...own })];
    assert.equal(a.model.toBytes(), b.model.toBytes());
  }
  const { warnings } = await train(mentions, { vectors, model: "logistic" });
  assert.match(warnings.join(), "does not read the sentences");
  await rejects(train(bare, { ...few, features: ["sentence"] }), /no row has/);
  await rejects(train(mentions, { ...few, features: ["sentence"], paper: true }), /never reads/);
  await rejects(train(mentions, { model: "logistic", features: ["sentence"] }), /no sentence feature/);
});

test("two mentions of a pair are two rows, and neither's label is set aside for the other", async () => {
  const test = [
    { ...asked[0], relation: "inside" },
    { ...asked[1], relation: "causes" },
    { ...asked[1], relation: "causes" },
  ];
  const { pairs, scores } = await evaluate((await trained).model, test);
  assert.equal([pairs.used, pairs.repeats, scores.accuracy], [2, 1, 0]);
});

test("it learns from a file with some sentences, from a script without spaces, and with any source of vectors", async () => {
  const signs = { causes: "引起", inside: "放在", made: "来自" };
  const name = (word) => String.fromCharCode(0x4e00 + words.indexOf(word));
  const chinese = mentions.map(({ head, tail, relation }) => {
    return { head: name(head), tail: name(tail), relation, sentence: name(head) + signs[relation] + name(tail) };
  });
  const encoder = (texts) => texts.map((text) => vectors.get(text) ?? new Float32Array(9).fill(1));
  for (const [rows, source] of [
    [mentions.map((row, i) => (i % 2 && i >= 60 ? bare[i] : row)), vectors],
    [chinese, vectors],
    [mentions, encoder],
    [mentions, "none"],
  ]) {
    const { scores, model } = await train(rows.slice(60), { ...options, vectors: source, test: rows.slice(0, 60) });
    assert.ok(scores.accuracy > 0.9, `${scores.accuracy}`);
    close((await evaluate(model, rows.slice(0, 60))).scores.accuracy, scores.accuracy, 0);
  }
});

test("a model holds no word of a sentence, nor weights for what only one sentence says", async () => {
  const own = { ...options, features: ["concat", "sentence"], epochs: 1, testShare: 0 };
  const ngramsWith = async (secret) => {
    const sentence = `${head} ${secret} ${tail} and ${words[2]}`;
    const rows = [tail, words[2]].map((other) => ({ head, tail: other, relation: "made", sentence }));
    const { model } = await train([...mentions, ...rows], own);
    assert.not.match(new TextDecoder().decode(model.toBytes()), /poured|merger|lawsuit/);
    return model.content.fitted.forMentions.arrays.ngrams;
  };
  assert.equal(await ngramsWith("plans merger"), await ngramsWith("faces lawsuit"));
});

test("embed keeps the words that a model needs, and compare scores all models on the same mentions", async () => {
  const { model } = await trained;
  const subset = await loadModel(model.toBytes(), { vectors: (await embed(mentions, { vectors })).vectors });
  assert.equal(await subset.predict(mentions), await model.predict(mentions));
  const twice = [...mentions, ...mentions.map((row) => ({ ...row, sentence: `So, ${row.sentence}` }))];
  const { rows, scored } = await compare(twice, {
    ...options,
    models: ["mlp"],
    features: ["concat", "sentence"],
    epochs: 6,
  });
  assert.is(scored, 480);
  assert.ok(rows[0].accuracy < 0.6 && rows[1].accuracy > 0.9, `${rows.map((row) => row.accuracy)}`);
});

test("no split has a sentence or a pair on both sides, even where all are chained together", () => {
  for (const chained of [false, true]) {
    const heads = range(400).map((i) => (chained ? (i + 1) >> 1 : i % 350));
    const sentences = range(400).map((i) => i >> 1);
    const triples = {
      heads,
      tails: heads.map((term) => term + 400),
      relations: heads.map((term) => term % 2),
      sentences,
    };
    for (const kind of ["random", "terms"]) {
      const plan = { kind, termCount: 800, relationCount: 2, groupPairs: true, seed: 1 };
      for (const { train, test } of [holdOut(triples, 0.2, plan), ...crossFolds(triples, 4, plan)]) {
        assert.ok(train.length > 150 && test.length > 30, `${kind}: ${train.length} and ${test.length}`);
        for (const column of [heads, sentences])
          assert.not.ok(train.some((a) => test.some((b) => column[a] === column[b])));
      }
    }
  }
});

/** Mentions that have only the first phrase of their relation. */
const plain = mentions.map((row) => ({ ...row, sentence: `${row.head} ${PHRASES[row.relation][0]} ${row.tail}` }));
const apart = { vectors, threads: 1, k: 9 };

test("clusters follow the sentences, and are named by their phrases", async () => {
  const { scores, clusters } = await cluster(plain, apart);
  assert.ok(scores.purity > 0.9, `${scores.purity}`);
  const leading = (relation) => clusters.find(({ relations }) => relations[0].relation === relation);
  for (const [relation, [phrase]] of Object.entries(PHRASES)) {
    assert.is(leading(relation).name, phrase);
    assert.match(leading(relation).typical[0].sentence, phrase);
  }
  assert.is(new Set(clusters.map(({ name }) => name)).size, 9);
  const [off, none] = [await cluster(plain, { ...apart, sentences: false }), await cluster(bare, apart)];
  assert.equal(off.clusters, none.clusters);
  assert.is(none.clusters[0].name, `${none.clusters[0].typical[0].head} → ${none.clusters[0].typical[0].tail}`);
});

test("a saved clustering gives mentions and bare pairs their own clusters, under names that may merge them", async () => {
  const mixed = plain.map((row, i) => (i % 7 ? row : bare[i]));
  const result = await cluster(mixed, { ...apart, map: { 1: "same", 2: "other", 3: "same" } });
  const model = await loadModel((await result.toModel()).toBytes(), { vectors });
  assert.equal([result.clusters[2].name, model.relations.slice(0, 3)], ["same", ["same", "other", "4"]]);
  const names = ["same", "other", "same"];
  const predicted = await model.predict(mixed);
  const agreeing = result.rows.filter(
    (row, i) => predicted[i].predicted === (names[row.cluster - 1] ?? `${row.cluster}`),
  );
  assert.ok(agreeing.length > 235, `${agreeing.length}`);
});

test("mentions cluster where no word has a vector", async () => {
  const signs = { causes: "引起", inside: "放在", made: "来自" };
  const rows = plain.map(({ relation }, i) => {
    const [head, tail] = [0, 1].map((side) => String.fromCharCode(0x6000 + 2 * i + side));
    return { head, tail, relation, sentence: head + signs[relation] + tail };
  });
  const { scores, clusters } = await cluster(rows, { ...apart, k: 3 });
  assert.equal([scores.purity, clusters.map(({ name }) => name).sort()], [1, Object.values(signs).sort()]);
});

test("a pair and its reverse fall together where the text shows it", async () => {
  const kinds = [
    ["flood rain virus fire smoke storm", "damage fever pain panic loss delay", "causes", "is caused by"],
    ["box jar bag bottle crate drawer", "sugar money wine letter coin flour", "contains", "is contained in"],
  ];
  const rows = kinds.flatMap(([firsts, seconds, active, passive]) =>
    firsts.split(" ").flatMap((a) =>
      seconds.split(" ").flatMap((b) => [
        { head: a, tail: b, relation: active, sentence: `The ${a} ${active} the ${b}.` },
        { head: b, tail: a, relation: active, sentence: `The ${b} ${passive} the ${a}.` },
      ]),
    ),
  );
  assert.is((await cluster(rows, { k: 2, threads: 1 })).scores.purity, 1);
});

test("similar goes by an example's sentence, or by those of its mentions in the file", async () => {
  for (const like of [bare[1], { ...bare[0], sentence: `${bare[0].head} was poured into ${bare[0].tail}` }]) {
    const { rows } = await similar(plain, { vectors, like, top: 10, threads: 1 });
    assert.equal(new Set(rows.map(({ relation }) => relation)), new Set(["inside"]));
  }
});

test("one small file renames the clusters for train and for the saved clustering", () => {
  const lines = [
    "flood causes damage",
    "virus causes fever",
    "fire causes panic",
    "box contains sugar",
    "jar contains wine",
    "bag contains money",
  ];
  const table = lines.map((line) => `${line.split(" ")[0]},${line.split(" ")[2]},${line}\n`).join("");
  const folder = scratch({ "pairs.csv": `Head,Tail,Sentence\n${table}` });
  const run = (command) => relvec(folder, command.split(" "));
  assert.match(run("cluster pairs.csv -k 2 -o rows.csv --save-names names.csv").stdout, 'Cluster 1, "causes"');
  const names = readFileSync(`${folder}/names.csv`, "utf8");
  assert.match(names, /cluster,name\r?\n1,causes\r?\n2,contains/);
  writeFileSync(`${folder}/names.csv`, names.replace("contains", "holds"));
  assert.equal(JSON.parse(run("train rows.csv --map names.csv --test-share 0 --json").stdout).relations, [
    "causes",
    "holds",
  ]);
  run("cluster pairs.csv -k 2 --map names.csv --save-model clusters.model");
  const piped = relvec(
    folder,
    "predict clusters.model - --no-header --columns head,tail,sentence".split(" "),
    "crate\tcoins\tThe crate contains coins\n",
  );
  assert.match(piped.stdout, /^crate\tcoins\tholds/, piped.stderr);
});

test.run();
