import { openSync, type Stats, writeFile, writeFileSync } from "node:fs";
import { isatty } from "node:tty";
import { promisify } from "node:util";
import { RelvecError } from "../util/errors.js";
import { localPath } from "../vectors/paths.js";
import { Draft, statsOf } from "./draft.js";
import { printable } from "./terminal.js";

type Chunk = string | Uint8Array;
export type Content = Chunk | Iterable<Chunk> | AsyncIterable<Chunk>;

const [STDIN, STDOUT, STDERR] = [0, 1, 2];
const CAUSES: Record<string, string> = {
  ENOENT: "its folder does not exist",
  EACCES: "permission is denied",
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
};

function cannotWrite(path: string, reason: string): RelvecError {
  return new RelvecError(`Cannot write ${path === "-" ? "to stdout" : path}: ${reason}.`);
}

/** Words a failure of the system, and leaves other errors as they are. */
function explained(path: string, error: unknown): unknown {
  const { code = "", syscall } = error as NodeJS.ErrnoException;
  return syscall ? cannotWrite(path, CAUSES[code] ?? `the system refuses (${code})`) : error;
}

function sameFile(a?: Stats, b?: Stats): boolean {
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

/** The descriptor that the shell has opened for this path. Opening it again would empty a log. */
function inherited(path: string, stats?: Stats): number | undefined {
  if (path === "-") return STDOUT;
  const numbered = /^\/(?:dev|proc\/self)\/fd\/(\d+)$/.exec(path);
  if (numbered && stats?.isFile()) return Number(numbered[1]);
  return [STDOUT, STDERR].find((fd) => sameFile(stats, statsOf(fd)) && (isatty(fd) || !stats?.isCharacterDevice()));
}

/** Whether the path is stdout, a pipe or a device, beside which no second file belongs. */
export function isStream(path: string): boolean {
  const stats = statsOf(path);
  return inherited(path, stats) !== undefined || stats?.isFile() === false;
}

/** Says whether anybody still reads. It does not block on a slow reader, so that Ctrl-C is heard. */
async function writeChunk(path: string, descriptor: number, chunk: Chunk): Promise<boolean> {
  try {
    // Node's stream for a redirected stdout drops what a short write, as on a full disk, leaves over.
    if (statsOf(descriptor)?.isFile()) writeFileSync(descriptor, chunk);
    else if (descriptor > STDERR) await promisify(writeFile)(descriptor, chunk);
    else {
      const stream = descriptor === STDOUT ? process.stdout : process.stderr;
      await promisify(stream.write.bind(stream))(chunk);
    }
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EPIPE") return false;
    throw explained(path, error);
  }
}

/** All that a command writes. Files take their places together, once all have been written. */
export class OutputFiles {
  /** Whether something other than the summary has gone to stdout. */
  stdoutTaken = false;
  private readonly descriptors = new Map([["-", STDOUT]]);
  private readonly drafts: Draft[] = [];

  /** Opens the drafts at once, so that a path that cannot be written fails before the work and not after it. */
  constructor(
    paths: string[],
    private readonly inputs: string[],
  ) {
    // Opening a pipe waits for its reader. A signal in that time finds no draft to leave behind.
    const isPipe = (path: string): number => Number(statsOf(path)?.isFIFO() ?? false);
    for (const path of [...paths].sort((a, b) => isPipe(b) - isPipe(a))) this.add(path);
    for (const [signal, status] of Object.entries({ SIGHUP: 129, SIGINT: 130, SIGTERM: 143 })) {
      // Exiting removes the drafts, but would then wait for a read or write that is blocked. The signal does not.
      process.once(signal, () => process.once("exit", () => process.kill(process.pid, signal)).exit(status));
    }
  }

  add(path: string): void {
    try {
      this.descriptors.set(path, this.open(path));
    } catch (error) {
      throw explained(path, error);
    }
    this.protect(this.inputs);
  }

  /** Refuses to go on if an output is one of these files. */
  protect(inputs: string[]): void {
    const files = inputs.map((input) => statsOf(input === "-" ? STDIN : (localPath(input) ?? "")));
    for (const path of this.descriptors.keys()) {
      const output = statsOf(path === "-" ? STDOUT : path);
      if (output?.isFile() && files.some((input) => sameFile(input, output))) {
        throw cannotWrite(path, "it is also an input. Choose another name");
      }
    }
  }

  async write(path: string, content: Content): Promise<void> {
    const descriptor = this.descriptors.get(path);
    if (descriptor === undefined) throw new Error(`${path} was not declared as an output.`);
    if (descriptor === STDOUT && this.stdoutTaken) throw cannotWrite("-", "two outputs would be mixed. Name a file");
    this.stdoutTaken ||= descriptor === STDOUT;
    const terminal = isatty(descriptor);
    for await (const chunk of typeof content === "string" || content instanceof Uint8Array ? [content] : content) {
      const safe = terminal
        ? Buffer.from(chunk)
            .toString()
            .replace(/[^\t\n]+/g, printable)
        : chunk;
      if (await writeChunk(path, descriptor, safe)) continue;
      // A reader such as `head` has all that it wants. The command goes on only for its other outputs.
      const others = [...this.descriptors.values()].filter((other) => other !== descriptor && other !== STDOUT);
      if (descriptor === STDOUT && !others.length) process.exit(0);
      return;
    }
  }

  commit(): void {
    Draft.commit(this.drafts);
  }

  /** The summary goes to stdout, unless that is taken. */
  async print(summary: string): Promise<void> {
    if (this.stdoutTaken) process.stderr.write(summary);
    else await writeChunk("-", STDOUT, summary);
  }

  private open(path: string): number {
    if (!path) throw new RelvecError("An output's name is empty. Name a file, or - for stdout.");
    const existing = statsOf(path);
    const descriptor = inherited(path, existing);
    if (descriptor !== undefined) return descriptor;
    if (existing?.isDirectory() || /[/\\]$/.test(path)) throw cannotWrite(path, "it is a folder. Name a file");
    if (existing && !existing.isFile()) return openSync(path, "w");
    // The system would let root write it.
    if (existing && !(existing.mode & 0o222)) throw cannotWrite(path, "it is read-only");
    const draft = new Draft(path);
    if (this.drafts.some(({ target }) => target === draft.target))
      throw cannotWrite(path, "two outputs have that name");
    this.drafts.push(draft);
    return draft.descriptor;
  }
}
