import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { readBytes } from "../../src/platform/source.js";
import { rejects } from "../support/assert.js";

const NAMES = ["http_proxy", "https_proxy", "no_proxy"].flatMap((name) => [name, name.toUpperCase()]);
const listening = async (server) => (await once(server.listen(0, "127.0.0.1"), "listening")) && server;

/**
 * Reads from a new server with a new proxy at hand, and gives who answered. Unlike 127.0.0.1, the address 0.0.0.0 is
 * not exempt from proxies, though it too leads to this computer.
 */
async function answer(variables, origin = "http://0.0.0.0") {
  const server = await listening(createServer((_, response) => response.end("server")));
  const proxy = await listening(
    createServer(({ url, headers }, response) => {
      const user = atob(headers["proxy-authorization"]?.slice(6) ?? "");
      if (url !== `${origin}:${server.address().port}/x` || user.startsWith("wrong")) response.writeHead(407).end();
      else response.end(`proxy ${user}`.trim());
    }),
  );
  let tunnel = "";
  proxy.on("connect", ({ url }, socket) => {
    tunnel = url;
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  const before = { ...process.env };
  for (const name of NAMES) delete process.env[name];
  for (const name in variables)
    process.env[name] = variables[name].replace("PROXY", `127.0.0.1:${proxy.address().port}`);
  try {
    return Buffer.from(await readBytes(`${origin}:${server.address().port}/x`)).toString();
  } catch (error) {
    if (!tunnel) throw error;
    return `tunnel to ${tunnel.split(":")[0]}: ${error.message}`;
  } finally {
    for (const name of NAMES) delete process.env[name];
    Object.assign(process.env, before);
    for (const own of [server, proxy]) own.close().closeAllConnections();
  }
}

test("a download goes through the proxy of its scheme", async () => {
  assert.is(await answer({}), "server");
  assert.is(await answer({ HTTP_PROXY: "http://PROXY" }), "proxy");
  assert.is(await answer({ http_proxy: "PROXY" }), "proxy");
  assert.is(await answer({ HTTP_PROXY: "http://me:p%40ss@PROXY/" }), "proxy me:p@ss");
  assert.is(await answer({ HTTPS_PROXY: "http://PROXY" }), "server");
  assert.match(await answer({ HTTPS_PROXY: "http://PROXY" }, "https://0.0.0.0"), /^tunnel to 0.0.0.0: .*Proxy.*403/);
});

test("this computer, and what NO_PROXY covers, are reached directly", async () => {
  assert.is(await answer({ HTTP_PROXY: "PROXY" }, "http://127.0.0.1"), "server");
  for (const NO_PROXY of ["*", "a.test, 0.0.0.0", "0.0", ".0.0", "*.0.0"]) {
    assert.is(await answer({ HTTP_PROXY: "PROXY", NO_PROXY }), "server", NO_PROXY);
  }
  assert.is(await answer({ HTTP_PROXY: "PROXY", NO_PROXY: "10.0.0.0,0.0.0.0:1" }), "proxy");
});

test("a proxy that cannot be used is named as the cause, without its password", async () => {
  await rejects(answer({ HTTP_PROXY: "socks5://me:secret@PROXY" }), /^(?!.*secret).*HTTP_PROXY must be/);
  await rejects(answer({ HTTP_PROXY: "wrong:secret@PROXY" }), /^(?!.*secret).*Proxy Authentication/);
});

test.run();
