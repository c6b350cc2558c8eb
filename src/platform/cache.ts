// What Node and Deno keep on disk between runs.
import { builtin } from "./runtime.js";

const node = builtin as NonNullable<typeof builtin>;

/** A path in the user's cache: `RELVEC_CACHE`, or else `relvec` in `XDG_CACHE_HOME` or `~/.cache`. */
export function cachePath(...names: string[]): string {
  const { join, resolve } = node("node:path");
  const { RELVEC_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(RELVEC_CACHE || join(XDG_CACHE_HOME || join(node("node:os").homedir(), ".cache"), "relvec"), ...names);
}

export function digest(...parts: (string | Uint8Array)[]): Buffer {
  return parts.reduce((hash, part) => hash.update(part), node("node:crypto").createHash("sha256")).digest();
}

/** Has `fill` write a new folder, which takes its name only once it is whole. */
export async function createFolder(path: string, fill: (draft: string) => Promise<void>): Promise<void> {
  const fs = node("node:fs");
  fs.mkdirSync(node("node:path").dirname(path), { recursive: true, mode: 0o700 });
  const draft = fs.mkdtempSync(`${path}.part-`);
  const discard = (): void => fs.rmSync(draft, { recursive: true, force: true });
  process.on("exit", discard);
  try {
    await fill(draft);
    // Another process may have finished first.
    if (!fs.existsSync(path)) fs.renameSync(draft, path);
  } finally {
    process.off("exit", discard);
    discard();
  }
}

/** An entry of the index: 6 bytes of the key's digest, 6 of offset, 4 of length and 8 of a digest of key and value. */
const ENTRY = 24;

/**
 * Bytes by key, in a file of values and an index that both only grow. The keys themselves are not stored. Every value
 * is checked as it is read, so a write that was cut, or crossed with another process's, costs a miss and no more.
 */
export class Store {
  private readonly entries = new Map<number, Buffer>();
  private readonly values: string;
  private readonly index: string;

  constructor(folder: string) {
    const fs = node("node:fs");
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    [this.values, this.index] = [`${folder}/values`, `${folder}/index`];
    this.remember(fs.readFileSync(this.index, { flag: "a+" }));
  }

  /** Visits the keys that have a value. */
  read(keys: string[], visit: (index: number, value: Uint8Array) => void): void {
    const fs = node("node:fs");
    const file = fs.openSync(this.values, "a+");
    try {
      const { size } = fs.fstatSync(file);
      keys.forEach((key, i) => {
        const entry = this.entries.get(digest(key).readUIntLE(0, 6));
        if (!entry) return;
        const [offset, length] = [entry.readUIntLE(6, 6), entry.readUInt32LE(12)];
        if (offset + length > size) return;
        const value = new Uint8Array(length);
        fs.readSync(file, value, 0, length, offset);
        if (entry.compare(digest(key, value), 0, 8, 16) === 0) visit(i, value);
      });
    } finally {
      fs.closeSync(file);
    }
  }

  write(items: [key: string, value: Uint8Array][]): void {
    const fs = node("node:fs");
    const { Buffer } = node("node:buffer");
    const values = Buffer.concat(items.map(([, value]) => value));
    fs.appendFileSync(this.values, values);
    let offset = Math.max(0, fs.statSync(this.values).size - values.length);
    const entries = Buffer.alloc(items.length * ENTRY);
    items.forEach(([key, value], i) => {
      digest(key).copy(entries, i * ENTRY, 0, 6);
      entries.writeUIntLE(offset, i * ENTRY + 6, 6);
      entries.writeUInt32LE(value.length, i * ENTRY + 12);
      digest(key, value).copy(entries, i * ENTRY + 16, 0, 8);
      offset += value.length;
    });
    const rest = fs.statSync(this.index).size % ENTRY;
    fs.appendFileSync(this.index, Buffer.concat([Buffer.alloc(rest && ENTRY - rest), entries]));
    this.remember(entries);
  }

  private remember(entries: Buffer): void {
    for (let at = 0; at + ENTRY <= entries.length; at += ENTRY) {
      this.entries.set(entries.readUIntLE(at, 6), entries.subarray(at, at + ENTRY));
    }
  }
}
