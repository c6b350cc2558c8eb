import { test } from "uvu";
import * as assert from "uvu/assert";
import { quote, quoteNames } from "../../src/util/text.js";

test("a long IRI keeps its end in a message, and other text its start", () => {
  const middle = "x".repeat(80);
  assert.match(quote(`http://example.org/${middle}/Wheel`), /^"http:\/\/example.org\/x+…x+\/Wheel"$/);
  assert.match(quote(`Wheel ${middle}`), /^"Wheel x+…"$/);
});

test("IRIs are listed by their last parts, unless two would look alike", () => {
  assert.is(quoteNames(["http://a.org/x#partOf", "kind of"]), '"partOf", "kind of"');
  assert.is(quoteNames(["http://a.org/partOf", "http://b.org/partOf"]), '"http://a.org/partOf", "http://b.org/partOf"');
});

test.run();
