import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Locator, MentionList } from "../../src/dataset/mentions.js";
import { locate, tokenise } from "../../src/dataset/sentence.js";
import { tokensOf } from "../../src/dataset/tokens.js";
import { Run } from "../../src/engine/run.js";
import { readPairs } from "../../src/pairs/read.js";
import { seeded } from "../support/random.js";

/** The tokens, with the head in brackets and the tail in braces. */
function shown(head, tail, sentence, fields = {}) {
  const located = locate({ head, tail, ...fields }, sentence, (term) => ({ Q1: "red wine" })[term]);
  if (!located) return undefined;
  const tokens = [...located.tokens];
  for (const [[start, end], [open, close]] of [
    [located.head, "[]"],
    [located.tail, "{}"],
  ]) {
    tokens[start] = open + tokens[start];
    tokens[end - 1] += close;
  }
  return tokens.join(" ") + (located.inexact ? " ?" : "");
}

test("tokens are lower-case words and single signs, and characters in a script without spaces", () => {
  assert.equal(tokenise("It’s Cafe\u0301 no_2, İzmir").tokens, ["it", "'", "s", "café", "no", "2", ",", "izmir"]);
  assert.equal(tokenise("A火引起b2"), { tokens: ["a", "火", "引", "起", "b2"], starts: [0, 1, 2, 3, 4] });
  assert.equal(tokenise("a-b, c_d").tokens, tokenise("a-b, c_d é").tokens.slice(0, -1));
});

test("plain ASCII, which has a quicker way, gives the same tokens", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abAZz09 _-.'\t\n\r\v~`{/:@\x0e\x1f"), size: "medium" });
  const check = (ascii) => {
    const { tokens, starts } = tokenise(`${ascii} é`);
    assert.equal(tokenise(ascii), { tokens: tokens.slice(0, -1), starts: starts.slice(0, -1) });
  };
  fc.assert(fc.property(text, check), seeded(300));
  // These two have one hash.
  assert.equal(tokenise("ar c0 ar").tokens, ["ar", "c0", "ar"]);
});

test("marks say where the terms are, whatever the terms are called", () => {
  assert.is(shown("x", "y", "A <e1>cat</e1>, a cat, a <e2>big mat</e2>."), "a [cat] , a cat , a {big mat} .");
  assert.is(shown("x", "y", "[E2] Mats [/E2] hold [E1] cats [/E1]"), "{mats} hold [cats]");
  assert.is(shown("mat", "cat", "<e1>Cat</e1> on <e2>mat</e2>"), "{cat} on [mat]");
});

test("offsets count code points, may be text, and may have ends", () => {
  const sentence = "😀 cat by cat on mat";
  assert.is(shown("cat", "mat", sentence, { head_start: "2", tail_start: "" }), "😀 [cat] by cat on {mat}");
  assert.is(shown("ID7", "mat", sentence, { head_start: 9, head_end: 15 }), "😀 cat by [cat on] {mat}");
  assert.is(shown("feline", "mat", sentence, { head_start: 2 }), "😀 [cat] by cat on {mat} ?");
  assert.is(shown("cat", "mat", sentence, { head_start: 2, head_end: 99 }), "😀 [cat] by cat on {mat}");
});

test("an offset that misses its term gives the nearest occurrence", () => {
  assert.is(shown("cat", "mat", "cat by cat on mat", { head_start: 1 }), "[cat] by cat on {mat} ?");
  assert.is(shown("cat", "mat", "cat by cat on mat", { head_start: 900 }), "cat by [cat] on {mat} ?");
  assert.is(shown("cat", "mat", "cat by cat on mat", { head_start: -4 }), "[cat] by cat on {mat} ?");
});

test("otherwise the closest occurrences are taken, in any case or number", () => {
  assert.is(shown("mouse", "Boxes", "A mouse saw Mice in a box."), "a mouse saw [mice] in a {box} .");
  assert.is(shown("Q1", "ex:WineGlass", "Red-wine in wine glasses"), "[red - wine] in {wine glasses}");
  assert.is(shown("火", "烟", "大火引起了浓烟"), "大 [火] 引 起 了 浓 {烟}");
  assert.is(shown("cat", "mat", "A catalogue of mats"), undefined);
});

test("terms overlap only where they must", () => {
  assert.is(shown("oak tree", "tree", "An oak tree is a tree"), "an [oak tree] is a {tree}");
  assert.is(shown("cat", "cat", "cat and cat"), "[cat] and {cat}");
  assert.is(shown("oak tree", "tree", "An oak tree"), "an [oak {tree]}");
});

test("of a whole document, only the words near the terms are kept", () => {
  const filler = "word ".repeat(20_000);
  const list = new MentionList();
  list.add(locate({ head: "cat", tail: "mat" }, `${filler} cat sat ${filler} on mat ${filler}`));
  const mentions = list.withVectors();
  const between = Array.from(tokensOf(mentions, [0], "between", "second"), (token) => mentions.words[token]);
  assert.equal([between[0], between.at(-1)], ["sat", "on"]);
  assert.ok(mentions.tokens.length < 64);
});

test("the rows whose terms were not found are counted, and the first is named by its line", async () => {
  const rows = [
    "head\ttail\tsentence\thead_start",
    "a\tb\t\t",
    "cat\tmat\tcat on mat\t1",
    "dog\tmat\tcat on mat\t",
    "x\ty\tz\t",
  ];
  const locator = new Locator();
  for (const pair of await readPairs(new TextEncoder().encode(rows.join("\n")))) locator.locate(pair);
  const run = new Run();
  locator.report(run);
  assert.match(run.warnings[0], /In 2 rows a term was not found.*"dog" and "mat" on line 4/);
  assert.match(run.warnings[1], /In 1 row an offset misses.* on line 3/);
});

test.run();
