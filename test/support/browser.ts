import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

export const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };

/** The browser that CHROMIUM names, or the first on the PATH. */
export function launchChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find((path) => existsSync(path));
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves folders on loopback, each under its URL prefix. `/blank` is an empty page. */
export async function serve(folders, headers = {}) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    if (pathname === "/blank") {
      return response
        .writeHead(200, { "content-type": "text/html", ...headers })
        .end("<!doctype html><title>-</title>");
    }
    const path = Object.entries(folders)
      .filter(([prefix]) => pathname.startsWith(prefix))
      .map(([prefix, folder]) => join(folder, pathname.slice(prefix.length)))
      .find((file) => existsSync(file) && statSync(file).isFile());
    if (!path) return response.writeHead(404).end();
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-length": statSync(path).size, ...headers });
    createReadStream(path).pipe(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/** Opens a blank page that is served with these headers, and runs `work` on it. */
export async function withPage(browser, folders, headers, work) {
  const server = await serve(folders, headers);
  const page = await browser.newPage();
  try {
    await page.goto(`${server.url}/blank`);
    return await work(page, server.url);
  } finally {
    await page.close();
    server.close();
  }
}
