import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { pathToFileURL } from "node:url";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { serveFolder } from "../../src/cli/server.js";
import { assertFails, relvec, scratch } from "../support/cli.js";
import { startPlayground } from "../support/playground.js";

let server: Awaited<ReturnType<typeof startPlayground>>;
test.before(async () => {
  server = await startPlayground();
});
test.after(() => server.close());

/** Unlike `fetch`, this sends the path as it is. */
async function send(path, method = "GET") {
  const [response] = await once(request(server.url, { path, method, agent: false }).end(), "response");
  return response.resume();
}

test("the server gives out every file of the folder that --folder names, isolated and under the page's policy", async () => {
  const names = readdirSync(relvec(".", ["playground", "--folder"]).stdout.trim());
  assert.ok(names.includes("index.html") && names.includes("worker.js"));
  for (const name of ["", "?from=link", ...names]) assert.is((await send(`/${name}`, "HEAD")).statusCode, 200, name);
  const { headers } = await send("/worker.js");
  assert.match(headers["content-type"], "text/javascript");
  assert.match(headers["content-security-policy"], "default-src 'none'; script-src 'self' 'wasm-unsafe-eval';");
  assert.is(headers["cross-origin-embedder-policy"], "require-corp");
});

test("it gives out nothing else, and takes nothing in", async () => {
  const paths = [
    "/../cli.js",
    "/%2e%2e/cli.js",
    "/..%2fcli.js",
    "/..\\cli.js",
    "/../../package.json",
    "/package.json",
    "/%",
    "//",
  ];
  for (const path of paths) assert.is((await send(path)).statusCode, 404, path);
  for (const method of ["POST", "PUT"]) assert.is((await send("/", method)).statusCode, 405);
  assert.is((await send("/")).statusCode, 200);
});

test("it listens on loopback only", async () => {
  const own = await serveFolder(pathToFileURL(`${scratch({ "index.html": "" })}/`), 0);
  const { address } = own.address();
  own.close();
  assert.is(address, "127.0.0.1");
});

test("a port that is in use or out of range gets a message", () => {
  assertFails(
    relvec(".", ["playground", "--port", new URL(server.url).port]),
    /is in use\. Choose another with --port/,
  );
  assertFails(relvec(".", ["playground", "--port", "70000"]), /--port must be a whole number, from 0 to 65535/);
});

test.run();
