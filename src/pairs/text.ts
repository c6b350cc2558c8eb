import { count, RelvecError } from "../platform/errors.js";
import type { OpenSource } from "../platform/source.js";

/** Whole lines of a file, each ending in a line feed. */
export interface Block {
  text: string;
  /** The number of the first. */
  line: number;
}

/** Small enough that the rows of one block die young. */
const BLOCK_BYTES = 1 << 16;
const MAX_LINE = 1 << 24;

export function lineError(name: string, line: number, problem: string): RelvecError {
  return new RelvecError(`${name}, line ${line}, ${problem}.`);
}

export function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

export function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

export async function* readBlocks({ name, chunks }: OpenSource): AsyncGenerator<Block> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let line = 1;
  let rest = "";
  /** Where the first line ends in a bare line feed, a carriage return in a quoted cell is part of the cell. */
  let returns: boolean | undefined;

  function decode(bytes?: Uint8Array): string {
    try {
      const text = decoder.decode(bytes, { stream: Boolean(bytes) });
      if (!text.includes("\0")) return text;
    } catch {}
    // The first bytes may end a character that the last chunk began.
    const [good] = new TextDecoder().decode(bytes).split(/\0|(?<!^\ufffd*)\ufffd/, 1);
    const problem =
      'is not UTF-8 text. Save the file as UTF-8 (in Excel, "CSV UTF-8" or .xlsx), or convert it with iconv';
    throw lineError(name, line + countLines(good), problem);
  }

  function block(text: string): Block {
    returns ??= /[\r\n]/.exec(text)?.[0] === "\r";
    const made = { text: returns ? text.replace(/\r{0,2}\n|\r/g, "\n") : text, line };
    line += countLines(made.text);
    return made;
  }

  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES) {
      const text = decode(chunk.subarray(at, at + BLOCK_BYTES));
      // A carriage return at the very end may be half of a line end.
      const end = text.lastIndexOf("\n") + 1 || (returns === false ? 0 : text.search(/(?<=\r)[^\r]+\r?$/));
      if (end > 0) {
        yield block(rest + text.slice(0, end));
        rest = text.slice(end);
      } else rest += text;
      if (rest.length > MAX_LINE) {
        throw lineError(name, line, `is longer than ${count(MAX_LINE)} characters. Put each pair on a line of its own`);
      }
    }
  }
  rest += decode();
  if (rest) yield block(`${rest}\n`);
}

/** Reads on until `enough` says so or the items end. Returns those read, and all the items from the start. */
export async function lookAhead<T>(
  items: AsyncGenerator<T>,
  enough: (item: T) => boolean,
): Promise<[seen: T[], all: AsyncGenerator<T>]> {
  const seen: T[] = [];
  for (let next = await items.next(); !next.done; next = await items.next()) {
    seen.push(next.value);
    if (enough(next.value)) break;
  }
  async function* all(): AsyncGenerator<T> {
    yield* seen;
    yield* items;
  }
  return [seen, all()];
}
