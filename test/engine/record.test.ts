import { test } from "uvu";
import * as assert from "uvu/assert";
import { Block } from "../../src/engine/block.js";
import { Engine } from "../../src/engine/engine.js";
import { RecordType } from "../../src/engine/record.js";
import { Run } from "../../src/engine/run.js";
import { AliasColumn } from "../../src/generated/assembly/word2vec/sampling.js";
import { word2vecKernels } from "../../src/generated/word2vec.js";

test("fields go to their offsets by name, as their own types", () => {
  const type = new RecordType(16, {
    rate: { offset: 8, type: Float64Array },
    flag: { offset: 4, type: Uint8Array },
    values: { offset: 0, type: Uint32Array },
  });
  const high = new Block(Float32Array, 2 ** 31 + 64, 1);
  const view = new DataView(type.encode([{ flag: true, values: high, rate: 0.1 }, { rate: -2 }]).buffer);
  const fieldsAt = (at) => [view.getUint32(at, true), view.getUint8(at + 4), view.getFloat64(at + 8, true)];
  assert.equal([0, 16].map(fieldsAt), [
    [high.at, 1, 0.1],
    [0, 0, -2],
  ]);
});

test("the shell reads by name what a kernel wrote", async () => {
  const engine = await Engine.open(word2vecKernels, new Run(), { light: true });
  const columns = engine.alloc(Uint8Array, 2 * AliasColumn.bytes);
  // To the power 0.75 these are 27 and 1, so the rare word fills 2/28 of its column.
  const counts = await engine.put(Float64Array.of(81, 1));
  await engine.call("prepareSampling", engine.alloc(Float32Array, 2), columns, counts, 2, 0);
  assert.is(await engine.readField(AliasColumn, AliasColumn.at(columns, 0), "share"), 1);
  assert.is(await engine.readField(AliasColumn, AliasColumn.at(columns, 1), "share"), Math.fround(2 / 28));
});

test.run();
