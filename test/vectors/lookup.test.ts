import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Run } from "../../src/engine/run.js";
import { embed, loadVectors, Vectors } from "../../src/index.js";
import { checkCoverage } from "../../src/vectors/lookup/coverage.js";
import { termMatcher } from "../../src/vectors/lookup/lookup.js";
import { embedTerms } from "../../src/vectors/terms.js";
import { close, rejects } from "../support/assert.js";
import { seeded } from "../support/random.js";
import { binaryFile, pairsOf, table } from "./files.js";

const WORDS = `Apple apple New_York e_mail land reform car wheel city knife box child go c q sample of the new café
  ÉCOLE vitamin Boeing_### ## xml parser u.s. army b12 bu 7 dog`.split(/\s+/);
const ROWS = table(WORDS, 5);
const vectors = new Vectors({ words: WORDS, input: ROWS.map(([, values]) => values) });
const find = (term, strict = false) => termMatcher(vectors, { strict, language: "en" })(term, term);

const FOUND = {
  exact: { Apple: "Apple", apple: "apple" },
  spelling: {
    APPLE: "apple",
    "new york": "New_York",
    "E-mail": "e_mail",
    "cafe\u0301": "café",
    école: "ÉCOLE",
    "the car": "car",
    "Boeing 747": "Boeing_###",
  },
  identifier: {
    "car.n.01": "car",
    "b12.n.01": "b12",
    "http://example.org/onto#Wheel": "wheel",
    "<http://example.org/Caf%C3%A9>": "café",
    "ex:NewYork": "New_York",
    "/c/en/dog/n": "dog",
  },
  singular: { Cars: "car", cities: "city", knives: "knife", boxes: "box", children: "child" },
  phrase: {
    "land_reform.n.01": "land reform",
    landReform: "land reform",
    XMLParser: "xml parser",
    "U.S. Army": "u.s. army",
    "dog's wheels": "dog wheel",
    "blorp wheel": "wheel",
  },
};
const NOT_FOUND = [
  "GO_0008150",
  "Q42",
  "ex:C12",
  "sample_0815",
  "1984",
  "news",
  "bus",
  "of blorp",
  "cargo",
  "-7",
  "?",
  "",
];

for (const [step, terms] of Object.entries(FOUND)) {
  test(`the step "${step}" finds its terms`, () => {
    for (const [term, keys] of Object.entries(terms)) {
      assert.equal([term, find(term)?.step, find(term)?.keys.join(" ")], [term, step, keys]);
    }
  });
}

test("no match is invented", () => {
  for (const term of NOT_FOUND) assert.equal([term, find(term)], [term, undefined]);
});

test("the papers' look-up takes the key or all of a lemma's words, and nothing else", () => {
  assert.equal(find("land_reform.n.01", true).keys, ["land", "reform"]);
  assert.equal(find("resource:land_reform", true).keys, ["land", "reform"]);
  for (const term of ["APPLE", "cars", "blorp wheel", "landReform"]) assert.is(find(term, true), undefined);
});

test("reading only the needed rows of a file finds what the whole file would", () => {
  const known = [...Object.values(FOUND).flatMap(Object.keys), ...NOT_FOUND, ...WORDS];
  const term = fc
    .tuple(fc.array(fc.constantFrom(...known), { minLength: 1, maxLength: 2 }), fc.constantFrom(..." _-/"), fc.nat(2))
    .map(([words, separator, n]) =>
      [(text) => text, (text) => text.toUpperCase(), (text) => `${text}s`][n](words.join(separator)),
    )
    .filter((text) => text.trim());
  return fc.assert(
    fc.asyncProperty(fc.uniqueArray(term, { minLength: 1, maxLength: 3 }), fc.boolean(), async (terms, paper) => {
      const subset = await loadVectors(binaryFile(ROWS), { pairs: pairsOf(...terms) });
      const inputs = [vectors, binaryFile(ROWS), subset].map((vectors) =>
        embedTerms(terms, { vectors, paper }, new Run()),
      );
      const [whole, ...others] = await Promise.all(inputs);
      for (const other of others) assert.equal(other.input, whole.input);
    }),
    seeded(80),
  );
});

test("a phrase is the mean of its words, and coverage counts every step and gap", async () => {
  const result = await embed(pairsOf("land reform", "car", "Cars", "blorp wheel", "zavrik"), { vectors });
  const mean = vectors.get("land").map((value, i) => (value + vectors.get("reform")[i]) / 2);
  close(result.vectors.get("land reform"), mean, 1e-7);
  const { steps, missing, partial } = result.coverage;
  assert.equal(steps, { exact: 1, spelling: 0, identifier: 0, singular: 1, subwords: 0, phrase: 2, model: 0 });
  assert.equal([missing.examples, partial.examples], [["zavrik"], ["blorp wheel"]]);
  assert.equal(result.pairs, { read: 5, used: 4 });
  assert.match(result.warnings.join(), /No vector .* 1 of 5 terms.*matched only in part/);
});

test("next to no coverage, and a collapse, are refused with the way out", async () => {
  const codes = Array.from({ length: 20 }, (_, i) => `GO_000815${i}`);
  await rejects(
    embed(pairsOf(...codes), { vectors }),
    /None of the 20 terms.*"GO_0008150".*first keys are "Apple".*`terms`/,
  );
  await rejects(embed(pairsOf("car", ...codes), { vectors }), /Only 1 of 21 terms/);
  await rejects(embed(pairsOf(...codes.map((code) => `sample ${code.slice(3)}`)), { vectors }), /collapse.*`terms`/);
});

test("a term that states its language gets no other language's vector", async () => {
  const found = async (vectors, options) => [
    ...(await embedTerms(["/c/de/gift/n", "/c/en/gift/n", "/c/fr/gift"], { vectors, ...options }, new Run())).input,
  ];
  const multilingual = binaryFile([
    ["/c/de/gift", [1]],
    ["/c/en/gift", [2]],
  ]);
  for (const paper of [false, true]) assert.equal(await found(multilingual, { paper }), [1, 2, 0]);
  assert.equal(await found({ gift: [3] }), [0, 3, 0]);
  assert.equal(await found({ gift: [3] }, { language: "de" }), [3, 0, 0]);
});

test("a run that knows under half of its terms is refused, and told of other vectors than those that failed", async () => {
  const german = `Gift Boot Hand Arm Rose Kind Hut Tag Fahrrad Baum Blatt Wurzel Haus Dach Fenster Schuh Vogel Feder
    Apfel Obst Hammer Werkzeug Löffel Besteck`.split(/\s+/);
  const check = async (terms, vectors, options) => {
    const { coverage } = await embedTerms(terms, { vectors }, new Run());
    checkCoverage(coverage, new Run(), options);
  };
  await rejects(check(german), /Only \d+ of 24 terms.*multilingual-MiniLM/);
  await check(german, undefined, { lenient: true });
  const advice = async (terms, name) =>
    (await check(terms, { words: ["a"], input: [[1]], name }).catch((error) => error)).message.split("know them")[1];
  assert.not.match(await advice(["猫", "动物"], "my-model"), /all-MiniLM/);
  assert.not.match(await advice(german, "hf:Xenova/all-MiniLM-L6-v2"), /all-MiniLM/);
  assert.match(await advice(["猫"], "hf:x/paraphrase-multilingual-MiniLM-L12-v2"), /^: fastText/);
});

test("senses of one lemma share a vector without being a collapse", async () => {
  const senses = [1, 2, 3, 4, 5].map((n) => `car.n.0${n}`);
  assert.equal((await embed(pairsOf(...senses), { vectors })).warnings, []);
});

test("a name from `terms` comes before the term's own spelling", async () => {
  const found = await embed(pairsOf("7", "Q42", "constructor"), { vectors, terms: { 7: "car", Q42: "Dogs" } });
  assert.equal([...found.vectors.input], [...vectors.get("car"), ...vectors.get("dog")]);
});

test("names that fit no term, or leave identifiers out, are reported", async () => {
  const warnings = async (terms) => (await embed(pairsOf("car", "Q1", "Q2"), { vectors, terms })).warnings[0];
  assert.match(await warnings({ dog: "Q1" }), /names none of the terms.*"dog"/);
  assert.match(await warnings({ Q1: "dog" }), /no text for 1 identifier, such as "Q2"/);
});

test.run();
