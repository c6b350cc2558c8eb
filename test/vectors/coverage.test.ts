import { test } from "uvu";
import * as assert from "uvu/assert";
import { cluster, embed } from "../../src/index.js";
import { rejects } from "../support/assert.js";

test("a graph's numbered nodes are not clustered as the words for those numbers", async () => {
  const pairs = Array.from({ length: 40 }, (_, i) => ({ head: String(i), tail: String(i + 1) }));
  await rejects(cluster(pairs, { k: 2 }), /look like identifiers.*`terms`/);
});

test("a warning calls IRIs by their last parts, and names other vectors where most terms are missing", async () => {
  const pairs = ["qqzzx", "zzqqx"].map((name) => ({ head: `http://example.org/${name}`, tail: "car" }));
  assert.match((await embed(pairs)).warnings[0], /such as "qqzzx", "zzqqx"\. Use `vectors` that know them/);
});

test("terms that are ids of any form are to be given names, and not other vectors", async () => {
  const pairs = ["/m/027rn", "/m/017dcd"].map((head) => ({ head, tail: "/m/06cx9" }));
  await rejects(cluster(pairs, { k: 1 }), /Give the terms their names with `terms`/);
});

test.run();
