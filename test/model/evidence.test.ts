import { test } from "uvu";
import * as assert from "uvu/assert";
import { suggest } from "../../src/index.js";
import { evidencePaths } from "../../src/model/evidence.js";
import { citizens, keyOf, taxonomy, triple, withhold } from "../support/graphs.js";

test("each path leads from the head to the tail by edges that the graph has, from whichever end it was asked", async () => {
  const [graph] = withhold([...citizens(), ...taxonomy()], 0.1);
  const stated = new Set(graph.map(keyOf));
  const { rows, model } = await suggest(graph, { vectors: "none", top: 300 });
  const asked = [{ tail: "K1", top: 50 }, { tail: "P1" }, { head: "white oak" }].map((query) => suggest(model, query));
  const directions = new Set();
  for (const row of [...rows, ...(await Promise.all(asked)).flatMap(({ rows }) => rows)]) {
    const paths = evidencePaths.get(row);
    assert.is(new Set(paths.map((path) => JSON.stringify(path))).size, paths.length, row.evidence);
    for (const path of paths) {
      assert.is(path.at(-1).to, row.tail, row.evidence);
      path.forEach(({ link, direction, to }, i) => {
        const ends = [path[i - 1]?.to ?? row.head, to];
        const [head, tail] = direction > 0 ? ends : ends.reverse();
        directions.add(direction);
        if (direction && !/other term/.test(head + tail))
          assert.ok(stated.has(keyOf({ head, relation: link, tail })), row.evidence);
      });
    }
  }
  assert.equal([...directions].sort(), [-1, 0, 1]);
});

test("the other half of an edge is given as a reason once", async () => {
  const friends = citizens().filter(({ relation }) => relation === "knows");
  const [graph] = withhold([...citizens(), ...friends.map(({ head, tail }) => triple(tail, "knows", head))], 0.15);
  const { rows } = await suggest(graph, { vectors: "none", relation: "knows" });
  const halves = rows.map(({ head, tail, evidence }) => {
    const half = new RegExp(`^(${head} ←knows– ${tail}|${tail} –knows→ ${head})( \\(|$)`);
    return evidence.split("; ").filter((reason) => half.test(reason)).length;
  });
  assert.is(Math.max(...halves), 1);
});

test("a filler word is not listed beside the other words that two terms share", async () => {
  const article = (term) => (/oak/.test(term) ? `the ${term}` : term);
  const graph = taxonomy().map(({ head, tail }) => triple(article(head), "is_a", article(tail)));
  const { rows } = await suggest(graph, { vectors: "none", new: ["the white oak", "the red oak tree"], top: 30 });
  const shared = rows.flatMap((row) =>
    evidencePaths.get(row).flatMap(([{ link }]) => (/^shares/.test(link) ? link : [])),
  );
  assert.ok(shared.some((link) => link.includes("“oak”")));
  assert.not.match(shared.join(), /“the”/);
});

test.run();
