import { once } from "node:events";
import { closeSync, openSync, realpathSync, renameSync, rmSync, type Stats, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { RelvecError } from "../util/errors.js";
import { printable } from "./terminal.js";

type Chunk = string | Uint8Array;
export type Content = Chunk | Iterable<Chunk> | AsyncIterable<Chunk>;

function chunksOf(content: Content): Iterable<Chunk> | AsyncIterable<Chunk> {
  return typeof content === "string" || content instanceof Uint8Array ? [content] : content;
}

async function writeStdout(content: Content): Promise<void> {
  const { stdout } = process;
  for await (const chunk of chunksOf(content)) {
    const safe = stdout.isTTY && typeof chunk === "string" ? chunk.replace(/[^\t\n]+/g, printable) : chunk;
    if (!stdout.write(safe)) await once(stdout, "drain");
  }
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

interface Draft {
  descriptor: number;
  target: string;
  /** Absent for a device or a pipe, which is written in place. */
  temporary?: string;
}

/** A command's output files. Each is written beside its place and moved there once all have been written. */
export class OutputFiles {
  private readonly drafts = new Map<string, Draft>();

  /** Opens the drafts at once, so that a path that cannot be written fails before the work and not after it. */
  constructor(
    paths: string[],
    private readonly inputs: string[],
  ) {
    process.on("exit", () => {
      for (const { temporary } of this.drafts.values()) if (temporary) rmSync(temporary, { force: true });
    });
    for (const path of paths) this.add(path);
  }

  add(path: string): void {
    if (path !== "-") this.drafts.set(path, this.open(path));
    this.protect(this.inputs);
  }

  /** Refuses to go on if a draft would replace one of these files. */
  protect(inputs: string[]): void {
    for (const [path, { target, temporary }] of this.drafts) {
      const existing = temporary && statsOf(target);
      if (existing && inputs.map(statsOf).some((input) => input?.ino === existing.ino && input.dev === existing.dev)) {
        throw new RelvecError(`Cannot write ${path}: it is also an input. Choose another name.`);
      }
    }
  }

  async write(path: string, content: Content): Promise<void> {
    if (path === "-") return writeStdout(content);
    const draft = this.drafts.get(path);
    if (!draft) throw new Error(`${path} was not declared as an output.`);
    for await (const chunk of chunksOf(content)) writeFileSync(draft.descriptor, chunk);
  }

  commit(): void {
    for (const { descriptor } of this.drafts.values()) closeSync(descriptor);
    for (const { temporary, target } of this.drafts.values()) if (temporary) renameSync(temporary, target);
  }

  private open(path: string): Draft {
    const existing = statsOf(path);
    const refuse = (reason: string): RelvecError => new RelvecError(`Cannot write ${path}: ${reason}.`);
    if (existing?.isDirectory()) throw refuse("it is a folder. Name a file");
    if (existing && !existing.isFile()) return { descriptor: openSync(path, "w"), target: path };
    const target = existing ? realpathSync(path) : resolve(path);
    if ([...this.drafts.values()].some((draft) => draft.target === target)) throw refuse("two outputs have that name");
    const temporary = join(dirname(target), `.${basename(target)}.${process.pid}.part`);
    try {
      return { descriptor: openSync(temporary, "w", existing?.mode), target, temporary };
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw refuse(code === "ENOENT" ? "its folder does not exist" : `the system refuses (${code})`);
    }
  }
}
