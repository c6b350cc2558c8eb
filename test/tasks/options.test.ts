import { test } from "uvu";
import * as assert from "uvu/assert";
import {
  audit,
  cluster,
  compare,
  demo,
  evaluate,
  explain,
  loadModel,
  predict,
  report,
  similar,
  train,
  word2vec,
} from "../../src/index.js";
import { withControls } from "../../src/playground/controls.js";
import { OPTIONS } from "../../src/tasks/options.js";
import { rejects } from "../support/assert.js";
import { relvec, scratch } from "../support/cli.js";

const pairs = ["wheel car a", "page book a", "dog animal b", "oak tree b"].map((line) => {
  const [head, tail, relation] = line.split(" ");
  return { head, tail, relation };
});
const folder = scratch({ "p.jsonl": pairs.map((pair) => `${JSON.stringify(pair)}\n`).join("") });

test("an unknown option is refused by every call, with the nearest name", async () => {
  const { model } = await train(pairs, { model: "logistic", testShare: 0 });
  const typo = { thread: 1 };
  const calls = [
    ...[audit, cluster, compare, explain, similar, train, word2vec, report, loadModel].map(
      (task) => () => task(pairs, typo),
    ),
    ...[evaluate, predict].map((task) => () => task(model, pairs, typo)),
    () => demo(typo),
    () => model.predict(pairs, typo),
    () => model.stream([pairs], typo).next(),
  ];
  for (const call of calls) await rejects(call, /no option "thread". Did you mean `threads`\?/);
  await rejects(train(pairs, { min_count: 2 }), /Did you mean `minCount`/);
});

test("a value of the wrong type is refused, and an undefined one is the default", async () => {
  await rejects(train(pairs, { paper: "false" }), /`paper` must be true or false; got "false"/);
  await rejects(train(pairs, { keep: "a" }), /`keep` must be an array/);
  await rejects(train(pairs, { test: "test.tsv" }), /`test` must be an array of pairs/);
  await rejects(train(pairs, { epochs: "3" }), /`epochs` must be a whole number, at least 1; got "3"/);
  assert.is((await cluster(pairs, { k: 2, measure: undefined, terms: Object.create(null) })).k, 2);
});

test("each command's help has a flag for every option that has help", () => {
  for (const name of ["train", "audit", "word2vec"]) {
    const { stdout } = relvec(folder, [name, "--help"]);
    for (const [option, { help, flag }] of Object.entries(OPTIONS[name])) {
      const expected = flag ?? `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`;
      assert.is(stdout.includes(`  ${expected} `), Boolean(help), `${name} ${expected}`);
    }
  }
});

test("help lists a command's own options before the shared ones", () => {
  const { stdout } = relvec(folder, ["cluster", "--help"]);
  assert.match(stdout, /^Options:.* -k .*^Reading files:.* --columns .*^Vectors:.* --terms .*^General:.* --json /ms);
});

test("the CLI's messages name flags, and leave the user's text alone", () => {
  const error = (...args) => relvec(folder, args).stderr;
  assert.match(error("train", "p.jsonl", "--min-count", "0"), "--min-count must be a whole number, at least 1; got 0.");
  assert.match(error("train", "p.jsonl", "--penalty", "2"), "--penalty is an option of --model logistic");
  assert.match(error("compare", "p.jsonl", "--measure", "`top`"), /--measure must be one of .*; got "`top`"/);
  assert.match(error("cluster", "p.jsonl", "-k", "0"), "-k must be");
});

test("the playground's messages name controls, and give no advice that it cannot follow", () => {
  assert.is(
    withControls("No vector. Name them with `terms`. Or set `minCount`."),
    "No vector. Name them with “Names for terms…”.",
  );
});

test("a closed model opens again", async () => {
  const { model } = await train(pairs, { model: "logistic", testShare: 0 });
  const [before] = await Promise.all([model.predict(pairs), model.close()]);
  assert.equal(await model.predict(pairs), before);
});

test.run();
