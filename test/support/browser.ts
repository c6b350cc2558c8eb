import { once } from "node:events";
import { createReadStream, existsSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium, firefox } from "playwright-core";

export const ISOLATED = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css" };

/** The browser that the variable names, or the first of `names` on the PATH. */
function findBrowser(variable, names) {
  const candidates = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const path = process.env[variable] ?? candidates.find((path) => existsSync(path));
  if (!path) throw new Error(`Install ${names[0]}, or set ${variable} to its path.`);
  return path;
}

export function launchChromium() {
  const executablePath = findBrowser("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A stock Firefox, over WebDriver BiDi, which emulates neither touch nor a colour scheme. playwright-core is held at
 * 1.64, since 1.66 sends a command that Firefox 153 ESR lacks.
 */
export function launchFirefox(options = {}) {
  const executablePath = findBrowser("FIREFOX", ["firefox-esr", "firefox"]);
  // That panel would take the keyboard from the page.
  const firefoxUserPrefs = { "browser.download.alwaysOpenPanel": false };
  return firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs, ...options });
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
