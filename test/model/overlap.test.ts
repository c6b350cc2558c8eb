import { test } from "uvu";
import * as assert from "uvu/assert";
import { overlapped } from "../../src/model/overlap.js";
import { RelvecError } from "../../src/util/errors.js";
import { rejects } from "../support/assert.js";

const pause = () => new Promise((resolve) => setTimeout(resolve, 5));

async function* jobsOf(count, events, end = () => {}) {
  try {
    for (let i = 0; i < count; i++) {
      yield async () => {
        events.push(`start ${i}`);
        await pause();
        events.push(`end ${i}`);
        return i;
      };
    }
    await end();
  } finally {
    events.push("closed");
  }
}

test("jobs run one at a time, and each starts before the previous result is taken", async () => {
  const events = [];
  for await (const result of overlapped(jobsOf(3, events))) events.push(`take ${result}`);
  const without = (word) => events.filter((event) => !event.startsWith(word) && event !== "closed");
  assert.equal(without("take"), ["start 0", "end 0", "start 1", "end 1", "start 2", "end 2"]);
  assert.equal(without("end"), ["start 0", "start 1", "take 0", "start 2", "take 1", "take 2"]);
});

test("no result waits for input that has stalled, and nor does stopping", async () => {
  const results = overlapped(jobsOf(2, [], () => new Promise(() => {})));
  assert.equal([(await results.next()).value, (await results.next()).value], [0, 1]);
  assert.ok((await results.return()).done);
});

test("a fault in the input comes after the results before it", async () => {
  const taken = [];
  const fail = () => Promise.reject(new RelvecError("bad line"));
  const takeAll = async () => {
    for await (const result of overlapped(jobsOf(2, [], fail))) taken.push(result);
  };
  await rejects(takeAll(), /bad line/);
  assert.equal(taken, [0, 1]);
});

test("stopping waits for the job that is running, starts no other, and closes the input", async () => {
  const events = [];
  for await (const _ of overlapped(jobsOf(9, events))) break;
  assert.equal(events, ["start 0", "end 0", "start 1", "end 1", "closed"]);
});

test.run();
