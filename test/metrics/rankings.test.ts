import { test } from "uvu";
import * as assert from "uvu/assert";
import { Graph } from "../../src/dataset/graph.js";
import { Run } from "../../src/engine/run.js";
import { countRanker, filteredRank, rankingScores } from "../../src/metrics/rankings.js";

test("other true tails are set aside, ties share their ranks, and terms with no score tie for last", () => {
  const list = { tails: Int32Array.of(7, 3, 5, 2, 9, -1), scores: Float32Array.of(4, 3, 2, 2, 2, 0) };
  const rankOf = (tail, others) =>
    filteredRank(tail, list, (term) => [tail, ...others].includes(term), 19 - others.length);
  assert.equal([rankOf(7, []), rankOf(3, []), rankOf(3, [7]), rankOf(2, []), rankOf(2, [9, 3])], [1, 2, 1, 4, 2.5]);
  assert.is(rankOf(11, [7]), 5 + 14 / 2);
});

test("the baseline ranks by how often each term is a tail", async () => {
  const [heads, tails] = [Int32Array.of(0, 1, 2, 0, 1, 2, 3), Int32Array.of(5, 5, 5, 6, 6, 7, 8)];
  const groups = (await Graph.of({ heads, tails, relations: new Int32Array(7) }, 1, new Run())).byRole(10, 2);
  const rank = countRanker(
    groups,
    Int32Array.of(5, 6, 7, 8).map((term) => groups.find(term, 1)),
    0,
    10,
  );
  assert.equal([rank(5, [5]), rank(6, [6]), rank(7, [7]), rank(7, [5, 7, 8]), rank(9, [9])], [1, 2, 3.5, 2, 7.5]);
});

test("scores are means over both ends, overall and by relation", () => {
  const ranked = [1, 4, 2, 20, 1, 1].map((rank, i) => ({ relation: i < 2 ? "a" : "b", rank, byCount: 5 }));
  const { mrr, hitsAt1, hitsAt3, hitsAt10, triples, baselines, relations } = rankingScores(ranked);
  assert.equal([mrr.toFixed(4), hitsAt1, hitsAt3, hitsAt10, triples], ["0.6333", 3 / 6, 4 / 6, 5 / 6, 3]);
  assert.is(baselines.count.hitsAt3, 0);
  assert.equal(
    relations.map(({ relation, mrr }) => [relation, mrr]),
    [
      ["b", 2.55 / 4],
      ["a", 0.625],
    ],
  );
});

test.run();
