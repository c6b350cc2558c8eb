// Requests to the hub and to embedding services, which ask a client to wait when they are busy.
import type { Run } from "../../engine/run.js";
import { download } from "../../platform/download.js";
import { builtin } from "../../platform/runtime.js";
import { nameOf } from "../../platform/source.js";
import { untilAborted } from "../../util/abort.js";
import { RelvecError } from "../../util/errors.js";

const BUSY = [408, 429, 500, 502, 503, 504];
const BROKEN = ["ECONNRESET", "EPIPE", "UND_ERR_SOCKET"];
const RETRIES = 5;
const FIRST_WAIT_SECONDS = 0.5;
const LONGEST_WAIT_SECONDS = 300;

/** The header for the key in an environment variable. fetch would print a key that it cannot send. */
export function authorisation(variable: string): { authorization?: string } {
  const key = builtin && process.env[variable]?.trim();
  if (!key) return {};
  if (/[^ -~]/.test(key)) throw new RelvecError(`${variable} holds a character that no key has. Copy the key again.`);
  return { authorization: `Bearer ${key}` };
}

/** `Retry-After` is a number of seconds or a date. */
function secondsAsked(response: Response | undefined): number | undefined {
  const value = response?.headers.get("retry-after");
  if (!value) return undefined;
  const seconds = /^[\d.]+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}

/** llama.cpp answers 500 to a text that is too long for it, which no wait will mend. */
export async function isTooLarge(response: Response): Promise<boolean> {
  if (response.status !== 500) return response.status === 413;
  const text = response.clone().text();
  return /too (?:large|long)/.test(await text.catch(() => ""));
}

async function wait(seconds: number, run: Run): Promise<void> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elapsed = new Promise((resolve) => {
    timer = setTimeout(resolve, 1000 * seconds);
  });
  await untilAborted(elapsed, run.options.signal).finally(() => clearTimeout(timer));
}

/** Asks again while the server is busy or drops the connection, and gives its last answer. */
export async function request(url: string, init: RequestInit, advice: string, run: Run): Promise<Response> {
  const { signal } = run.options;
  for (let retry = 0; ; retry++) {
    const response = await download(url, { ...init, signal }).catch((error) => {
      signal?.throwIfAborted();
      if (BROKEN.includes(error.cause?.code) && retry < RETRIES) return undefined;
      const cause = error.cause?.message || error.cause?.code;
      throw new RelvecError(`Cannot reach ${nameOf(url)}${cause ? ` (${cause})` : ""}. ${advice}.`);
    });
    const seconds = secondsAsked(response) ?? FIRST_WAIT_SECONDS * 2 ** retry;
    const isLast = retry === RETRIES || seconds > LONGEST_WAIT_SECONDS;
    if (response && (isLast || !BUSY.includes(response.status) || (await isTooLarge(response)))) return response;
    await response?.body?.cancel();
    run.detail = `the server is busy: waiting ${Math.ceil(seconds)} s`;
    await run.poll();
    await wait(seconds, run);
    run.detail = undefined;
  }
}
