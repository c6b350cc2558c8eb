import { builtin } from "./runtime.js";

/** Undefined in browsers and Deno, which need no help, and in a program that has bundled relvec without that file. */
function nodeClient(): typeof fetch | undefined {
  if (!builtin || "Deno" in globalThis) return undefined;
  try {
    // The first undici to load sets the dispatcher of the program's own fetch, so Node's goes first.
    new Headers();
    // This is http.ts. Asking for it so keeps it out of pages' bundles.
    return builtin("node:module").createRequire(import.meta.url)("#http").request;
  } catch {
    return undefined;
  }
}

/** `fetch` for every request that relvec makes. */
export function download(url: string | URL, init?: RequestInit): Promise<Response> {
  const client = /^https?:/i.test(String(url)) ? nodeClient() : undefined;
  return (client ?? fetch)(url, init);
}
