// Node's own fetch ignores proxies, and takes a chunked body for whole if the server had said that it would close the
// connection. This file is built as dist/http.cjs, and loaded by the first download.
import { Agent, fetch, Pool, ProxyAgent, type RequestInit, type Response } from "undici";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

const variable = (name: string): string => process.env[name] || process.env[name.toUpperCase()] || "";

/** As in curl, a name in NO_PROXY covers its subdomains. undici's EnvHttpProxyAgent does not do that, and it warns. */
function proxyFor({ protocol, hostname, host }: URL): string | undefined {
  const name = protocol.replace(":", "_proxy");
  const proxy = variable(name);
  const exempt = [
    ...LOOPBACK,
    ...(variable("no_proxy")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? []),
  ];
  const covers = (entry: string): boolean =>
    entry === "*" || [hostname, host].some((own) => `.${own}`.endsWith(entry.replace(/^\*?\.?/, ".")));
  if (!proxy || exempt.some(covers)) return undefined;
  const url = proxy.includes("://") ? proxy : `http://${proxy}`;
  if (!/^https?:/i.test(url) || !URL.canParse(url)) throw new Error(`${name.toUpperCase()} must be http://HOST:PORT`);
  return url;
}

const dispatcher = new Agent({
  factory(origin) {
    const uri = proxyFor(new URL(origin));
    // Many proxies allow a tunnel only for https.
    return uri ? new ProxyAgent({ uri, proxyTunnel: false }) : new Pool(origin);
  },
});

export function request(url: string | URL, init?: RequestInit): Promise<Response> {
  return fetch(url, { ...init, dispatcher }).catch((error) => {
    // A proxy's refusal comes wrapped as a cancellation.
    if (error instanceof TypeError && error.cause instanceof Error) error.cause = error.cause.cause ?? error.cause;
    throw error;
  });
}
