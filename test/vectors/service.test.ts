import { readdirSync, readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { suite } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { embed, loadModel, train } from "../../src/index.js";
import { embedTerms } from "../../src/vectors/terms.js";
import { rejects } from "../support/assert.js";
import { isolate, pairsOf, withServer } from "./files.js";

const test = suite("services");
isolate(test);

const KEY = "sk-not-a-real-key";
const vectors = "openai:small";
const TERMS = Array.from({ length: 300 }, (_, i) => `term ${i}`);
const vectorOf = (text) => [Number(text.slice(5)) || 0, text.length];
/** In reverse, since only `index` tells the order. */
const answer = (input) => ({ data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() });
const tableOf = (terms, options) => embedTerms(terms, { vectors }, new Run(options));

/** `fault` may answer a request in the service's place, with a status, a body and headers. */
function withService(fault, work) {
  const requests = [];
  const handle = async (request, response) => {
    const body = await json(request);
    requests.push({ ...body, url: request.url, key: request.headers.authorization, time: performance.now() });
    const [status, content, headers] = fault(body.input, requests.length, response) ?? [200, answer(body.input)];
    if (status) response.writeHead(status, headers).end(JSON.stringify(content));
  };
  return withServer(handle, (url) => {
    Object.assign(process.env, { OPENAI_BASE_URL: `${url}/v1/`, OPENAI_API_KEY: KEY });
    return work(requests);
  });
}
const healthy = () => undefined;

test("texts go in batches with the key, once each, and a second run asks for nothing", () =>
  withService(healthy, async (requests) => {
    for (const _ of [1, 2]) assert.equal([...(await tableOf(TERMS)).input], TERMS.flatMap(vectorOf));
    assert.equal(
      requests.map(({ url, model, key, input }) => [url, model, key, input.length]),
      [128, 128, 44].map((n) => ["/v1/embeddings", "small", `Bearer ${KEY}`, n]),
    );
  }));

test("a run that failed goes on where it stopped", () =>
  withService(
    (_, n) => (n === 2 ? [404, {}] : undefined),
    async (requests) => {
      await rejects(tableOf(TERMS), /answered 404/);
      assert.equal([...(await tableOf(TERMS)).input], TERMS.flatMap(vectorOf));
      assert.equal(requests[2].input[0], "term 128");
    },
  ));

test("Retry-After is waited out, and a dropped connection is tried again", () => {
  const fault = (_, n, response) => {
    if (n === 1) return [429, {}, { "retry-after": "1" }];
    if (n === 2) return [503, {}, { "retry-after": new Date(0).toUTCString() }];
    return n === 4 ? [void response.destroy()] : undefined;
  };
  return withService(fault, async (requests) => {
    assert.equal([...(await tableOf(TERMS)).input], TERMS.flatMap(vectorOf));
    assert.ok(requests[1].time - requests[0].time > 950);
  });
});

test("a service that stays busy, or asks for a long wait, ends the run", async () => {
  for (const [seconds, tries] of [
    ["0", 6],
    ["3600", 1],
  ]) {
    const fault = () => [429, { error: { message: "Slow down" } }, { "retry-after": seconds }];
    await withService(fault, async (requests) => {
      await rejects(tableOf(["a"]), /429, "Slow down".*again later/);
      assert.is(requests.length, tries);
    });
  }
});

test("a signal ends a wait, and a request that stalls", async () => {
  for (const reply of [[429, {}, { "retry-after": "200" }], []]) {
    const controller = new AbortController();
    const fault = () => setTimeout(() => controller.abort(new Error("enough")), 50) && reply;
    await withService(fault, async () => {
      assert.is((await tableOf(["a"], { signal: controller.signal }).catch((error) => error)).message, "enough");
    });
  }
});

test("batches shrink to what the service takes, and a text that it refuses is named", () =>
  withService(
    (input) => (input.length > 32 ? [413, {}] : input.includes("bad") ? [500, { error: "too large" }] : undefined),
    async () => {
      assert.equal([...(await tableOf(TERMS)).input], TERMS.flatMap(vectorOf));
      await rejects(tableOf(["a", "bad", "c"]), /"too large".*The text was "bad"/);
    },
  ));

test("an answer that is not one vector for each text is refused", async () => {
  const item = (index, embedding) => ({ index, embedding });
  const wrong = [[item(0, [1])], [item(0, [1]), item(0, [2])], [item(0, [1]), item(1, [null])], "<html>"];
  for (const data of wrong) {
    await withService(
      () => [200, { data }],
      () => rejects(tableOf(["a", "b"]), /a vector of numbers for each/),
    );
  }
  await withService(
    () => [307, {}, { location: "/elsewhere" }],
    () => rejects(tableOf(["a"]), /answered 307/),
  );
  await withService(
    (_, n) => (n === 2 ? [200, { data: [item(0, [1, 2, 3])] }] : undefined),
    async () => {
      await tableOf(["a"]);
      await rejects(tableOf(["a", "b"]), /2 dimensions, and then of 3.*delete/);
    },
  );
});

test("no message holds the key", async () => {
  const messageOf = async () => (await tableOf(["a"]).catch((error) => error)).message;
  for (const status of [401, 404]) {
    await withService(
      () => [status, { error: { message: `Bad key ${KEY}` } }],
      async () => {
        assert.match(await messageOf(), `answered ${status}`);
        assert.not.match(await messageOf(), KEY);
        process.env.OPENAI_API_KEY = `${KEY}\nmore`;
        assert.is(await messageOf(), "OPENAI_API_KEY holds a character that no key has. Copy the key again.");
        process.env.OPENAI_BASE_URL = process.env.OPENAI_BASE_URL.replace("//", `//me:${KEY}@`);
        assert.match(await messageOf(), /^OPENAI_BASE_URL must be a URL such as [^ ]+ with no password in it\.$/);
      },
    );
  }
});

test("a model holds neither key nor address, and calls the service only when it is named again", () =>
  withService(healthy, async (requests) => {
    const pairs = TERMS.slice(0, 40).map((head, i) => ({ head, tail: TERMS[i + 40], relation: i < 20 ? "a" : "b" }));
    const { model } = await train(pairs, { vectors, model: "logistic", threads: 1 });
    const bytes = Buffer.from(model.toBytes());
    const cache = readdirSync(process.env.RELVEC_CACHE, { recursive: true }).filter((file) =>
      /values|index/.test(file),
    );
    for (const stored of [bytes, ...cache.map((file) => readFileSync(`${process.env.RELVEC_CACHE}/${file}`))]) {
      assert.not.ok(stored.includes(KEY) || stored.includes("127.0.0.1"));
    }
    const asked = requests.length;
    await rejects(loadModel(bytes, { cache: false }), /"openai:small".*name that again/);
    for (const kind of ["hub", "builtin", "path", "given"]) {
      const recipe = { vectors: [{ kind, name: vectors }], dimensions: 2 };
      await rejects(embedTerms(["new"], { recipe }, new Run()), /made with/);
    }
    assert.is(requests.length, asked);
    assert.is((await (await loadModel(bytes, { vectors })).predict(pairs))[0].predicted, "a");
  }));

test("a service needs a model's name, and an address that is a URL", async () => {
  await rejects(embed(pairsOf("a"), { vectors: "openai:" }), /Name the service's model/);
  process.env.OPENAI_BASE_URL = "localhost:8080";
  await rejects(tableOf(["a"]), /must be a URL/);
});

test.run();
