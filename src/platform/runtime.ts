/**
 * Node's own modules, in Node and Deno; undefined in a browser.
 * Going through this instead of `import` leaves bundlers nothing to resolve.
 */
export const builtin: NodeJS.Process["getBuiltinModule"] | undefined = globalThis.process?.getBuiltinModule;

/** Whether this thread draws a page, and so must not be kept busy. */
export const onPage: boolean = !builtin && typeof document !== "undefined";

export const canShareMemory: boolean = Boolean(builtin) || globalThis.crossOriginIsolated === true;

/** Lets waiting events run. A timer would do, but browsers hold timers back by 4 ms, and by a second in a hidden tab. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (builtin) return void builtin("node:timers").setImmediate(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });
}

/**
 * V8 does not count shared memory when it decides to collect garbage, so that of ended jobs would pile up.
 * It does count a plain buffer, which costs nothing while it is not touched.
 */
export function collectSoon(): void {
  const timer: { unref?(): void } = setTimeout(() => new ArrayBuffer(1 << 27));
  timer.unref?.();
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  if (builtin) return builtin("node:buffer").Buffer.from(text, "base64");
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
