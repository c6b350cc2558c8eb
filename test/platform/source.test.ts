import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { openSource, readBytes, readRest } from "../../src/platform/source.js";
import { inChunks } from "../pairs/support.js";
import { rejects } from "../support/assert.js";
import { scratch } from "../support/cli.js";

const CONTENT = Buffer.from(Array.from({ length: 200000 }, (_, i) => `row ${i}\n`).join(""));
const ZIPPED = gzipSync(CONTENT);
const folder = scratch({ plain: CONTENT, zipped: ZIPPED });

const server = createServer(({ url, headers }, response) => {
  const [from, to] = headers.range?.match(/\d+/g).map(Number) ?? [];
  const part = (last) =>
    response
      .writeHead(206, { "content-range": `bytes 0-${last}/${CONTENT.length}` })
      .end(CONTENT.subarray(0, last + 1));
  if (url === "/private" && !headers.authorization) response.writeHead(401).end();
  else if (url === "/half") part(999);
  else if (url === "/whole") part(CONTENT.length - 1);
  else if (url === "/chunked")
    response.writeHead(200, { connection: "close" }).write("row\n", () => response.destroy());
  else if (url === "/changing" && headers.range)
    response.writeHead(206, { etag: "2" }).end(CONTENT.subarray(from, to + 1));
  else if (headers.range) response.writeHead(206).end(CONTENT.subarray(from, to + 1));
  else if (url === "/encoded") response.writeHead(200, { "content-encoding": "gzip" }).end(ZIPPED);
  else if (url.startsWith("/missing")) response.writeHead(404).end();
  else {
    response.writeHead(200, { "content-length": CONTENT.length, "accept-ranges": "bytes", etag: "1" });
    if (url === "/cut") response.write(CONTENT.subarray(0, 1000), () => response.destroy());
    else response.end(CONTENT);
  }
});
const url = (path) => `http://127.0.0.1:${server.address().port}${path}`;
test.before(() => once(server.listen(0, "127.0.0.1"), "listening"));
test.after(() => server.close().closeAllConnections());

test("every kind of source gives the same bytes", async () => {
  const sources = [
    join(folder, "plain"),
    pathToFileURL(join(folder, "zipped")),
    url("/plain"),
    url("/encoded"),
    url("/whole"),
    CONTENT,
    new Uint8Array(CONTENT).buffer,
    new Blob([ZIPPED]),
    new Blob([CONTENT]).stream(),
    new Response(CONTENT),
    inChunks(Buffer.concat([gzipSync(CONTENT.subarray(0, 9)), gzipSync(CONTENT.subarray(9))]), 999),
  ];
  for (const source of sources) assert.ok(CONTENT.equals(await readBytes(source)));
});

test("files, blobs and servers with ranges are read by offset", async () => {
  for (const source of [join(folder, "plain"), new Blob([CONTENT]), url("/plain")]) {
    const opened = await openSource(source);
    assert.is(Buffer.from(await opened.readAt(CONTENT.length - 7, 99)).toString(), "199999\n");
    await opened.close();
  }
});

test("a source that cannot be read is named, without its query", async () => {
  await rejects(readBytes(join(folder, "none")), /none: there is no such file/);
  await rejects(readBytes(folder), /it is a folder/);
  await rejects(readBytes(url("/missing?token=x")), /missing: the server answered 404/);
  await rejects(readBytes(url("/cut")), /cut: the download/);
  await rejects(readBytes(42), /not a path, URL/);
});

test("a part of a download is never taken for all of it", async () => {
  await rejects(readBytes(url("/chunked")), /chunked: the download failed/);
  await rejects(readBytes(url("/half")), /only a part/);
  await rejects(readBytes(await fetch(url("/half"))), /only a part/);
  const changing = await openSource(url("/changing"));
  await rejects(changing.readAt(5, 5).finally(changing.close), /changed while/);
});

test("a caller's Response is read with no request that would lack its headers", async () => {
  const opened = await openSource(await fetch(url("/private"), { headers: { authorization: "Bearer x" } }));
  assert.is(opened.readAt, undefined);
  assert.ok(CONTENT.equals(await readRest(opened)));
});

test("gzip that is cut, damaged or a bomb is refused", async () => {
  await rejects(readBytes(ZIPPED.subarray(0, -5)), /cut short or damaged/);
  await rejects(readBytes(ZIPPED.with(5000, ZIPPED[5000] ^ 1)), /cut short or damaged/);
  await rejects(readBytes(Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(1 << 22))))), /compression bomb/);
});

test("a signal stops the reading", async () => {
  const controller = new AbortController();
  async function* endless() {
    for (let i = 0; ; i++) {
      if (i === 5) controller.abort("enough");
      yield CONTENT;
    }
  }
  assert.is(await readBytes(endless(), controller.signal).catch((reason) => reason), "enough");
});

test("a signal stops the wait for a source that has stalled, and lets go of it", async () => {
  const never = () => new Promise(() => {});
  let cancelled = 0;
  async function* generator(start) {
    yield start;
    await never();
  }
  const stream = (start) =>
    new ReadableStream({ start: (queue) => queue.enqueue(start), cancel: () => never(cancelled++) });
  const fifo = join(folder, "fifo");
  execFileSync("mkfifo", [fifo]);
  const starts = [Buffer.from("r"), CONTENT, ZIPPED.subarray(0, 999)];
  const stalled = starts.flatMap((start) => [generator(start), stream(start), new Response(stream(start))]);
  for (const source of process.platform === "linux" ? [...stalled, fifo] : stalled) {
    const controller = new AbortController();
    setTimeout(() => controller.abort("enough"), 10);
    assert.is(await readBytes(source, controller.signal).catch((reason) => reason), "enough");
  }
  assert.is(cancelled, 6);
});

test("a named pipe is read whole, whenever its writer comes", async () => {
  const fifo = join(folder, "late");
  execFileSync("mkfifo", [fifo]);
  setTimeout(() => writeFile(fifo, CONTENT), 30);
  assert.ok(CONTENT.equals(await readBytes(fifo)));
});

test.run();
