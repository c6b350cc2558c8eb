import { test } from "uvu";
import * as assert from "uvu/assert";
import { markedSentence } from "../../src/report/data/sentences.js";

const marked = (head, tail, sentence, more = {}, labels = undefined) =>
  markedSentence({ head, tail, sentence, ...more }, labels)
    .replaceAll("\x01", "*")
    .replaceAll("\x02", "#");

test("terms are marked by tags, offsets, labels or their text, in either order", () => {
  assert.is(marked("car", "wheel", "The <e2>wheels</e2> of a <e1>car</e1>."), "The #wheels# of a *car*.");
  assert.is(marked("cat", "dog", "😀 cat, cat and dog", { head_start: 2 }), "😀 *cat*, cat and #dog#");
  assert.is(
    marked("Q1", "owl", "Barn-Owls hunt\nlike an owl", {}, new Map([["Q1", "barn owl"]])),
    "*Barn-Owls* hunt like an #owl#",
  );
  assert.is(marked("barn owl", "owl", "A barn owl."), "A *barn owl*.");
});

test("a sentence that lacks a term has no marks, not even those of its own text", () => {
  assert.is(marked("cat", "dog", "A \x01cat\x01 alone"), "A cat alone");
  assert.is(marked("cat", "dog", " "), "");
});

test("of a long text, only what is near the terms is kept", () => {
  const filler = "and so on ".repeat(500);
  const text = marked("cat", "dog", `${filler}cat ${filler}dog ${filler}`);
  assert.match(text, /^… [a-z ]{150,200}\*cat\*[a-z ]{150,200} … [a-z ]{150,200}#dog#[a-z ]{150,200} …$/);
  assert.ok(marked("cat", "dog", filler).length < 210);
});

test.run();
