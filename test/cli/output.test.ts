import { readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { OutputFiles } from "../../src/cli/output.js";
import { rejects } from "../support/assert.js";
import { scratch } from "../support/cli.js";

test("an earlier file stays whole until the commit, and keeps its mode and its link", async () => {
  const folder = scratch();
  const [real, link] = [join(folder, "real.tsv"), join(folder, "link.tsv")];
  writeFileSync(real, "old", { mode: 0o600 });
  symlinkSync(real, link);
  const files = new OutputFiles([link], []);
  await files.write(link, ["n", Buffer.from("ew")]);
  assert.is(readFileSync(real, "utf8"), "old");
  files.commit();
  assert.is(readFileSync(real, "utf8"), "new");
  assert.is(statSync(real).mode & 0o777, 0o600);
  assert.equal(readdirSync(folder), ["link.tsv", "real.tsv"]);
});

test("refuses an output that is an input, a folder, in no folder or named twice", async () => {
  const folder = scratch({ "in.tsv": "" });
  await rejects(() => new OutputFiles([`${folder}/./in.tsv`], [join(folder, "in.tsv")]), /also an input/);
  await rejects(() => new OutputFiles([folder], []), /is a folder/);
  await rejects(() => new OutputFiles([join(folder, "no", "out.tsv")], []), /folder does not exist/);
  await rejects(() => new OutputFiles([`${folder}/out`, `${folder}/./out`], []), /two outputs/);
});

test.run();
