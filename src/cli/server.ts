import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import { extname } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Serves the files that are in `folder` now, on loopback. A request only ever picks from that list. */
export async function serveFolder(folder: URL, port: number): Promise<Server> {
  const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(new URL(name, folder))]));
  // A worker does not inherit the policy that the page states for itself.
  const policy = String(files.get("/index.html")).match(/content="(default-src[^"]+)"/)?.[1];
  const headers = {
    "content-security-policy": `${policy}; frame-ancestors 'none'`,
    // Isolation gives the page shared memory, and so every core.
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-embedder-policy": "require-corp",
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "cache-control": "no-cache",
  };
  const server = createServer(({ method, url = "" }, response) => {
    if (method !== "GET" && method !== "HEAD") return response.writeHead(405, { allow: "GET, HEAD" }).end();
    const path = url.split("?")[0].replace(/^\/$/, "/index.html");
    const file = files.get(path);
    if (!file) return response.writeHead(404, { "content-type": "text/plain" }).end("Not found\n");
    const type = `${TYPES[extname(path)] ?? "text/plain"}; charset=utf-8`;
    return response.writeHead(200, { ...headers, "content-type": type, "content-length": file.length }).end(file);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return server;
}
