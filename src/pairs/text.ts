import { concatBytes, type OpenSource } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";

/** Whole lines of a file, each ending in a line feed. */
export interface TextBlock {
  text: string;
  /** The number of the first. */
  line: number;
  ascii: boolean;
}

/** Small enough that the rows of one block die young. */
const BLOCK_BYTES = 1 << 16;
const MAX_LINE_MIB = 16;
const [LF, CR] = [10, 13];

export function lineError(name: string, line: number, problem: string, unit = "line"): RelvecError {
  return new RelvecError(`${name}, ${unit} ${line}, ${problem}.`);
}

export function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

export function linesOf(text: string): string[] {
  return text.split("\n").slice(0, -1);
}

function decode(bytes: Uint8Array, name: string, line: number): string {
  let problem = "has a zero byte, so the file is damaged, UTF-16 or not text";
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
    if (!text.includes("\0")) return text;
  } catch {
    problem = "is not UTF-8 text";
  }
  const [good] = new TextDecoder().decode(bytes).split(/[\0\ufffd]/, 1);
  const advice = 'Save it as UTF-8 (in Excel, "CSV UTF-8" or .xlsx), or convert it with iconv';
  throw lineError(name, line + countLines(good), `${problem}. ${advice}`);
}

/** The length of the whole lines in these bytes. A carriage return at the very end may be half of a line end. */
function wholeLines(bytes: Uint8Array, returns: boolean | undefined): number {
  const end = bytes.lastIndexOf(LF) + 1;
  if (end || returns === false) return end;
  return bytes.findLastIndex((byte, i) => bytes[i - 1] === CR && byte !== CR);
}

/** A source's text, without byte-order marks and with every line ending in a line feed. With `cutLines`, a long line comes in pieces. */
export async function* readBlocks({ name, chunks }: OpenSource, cutLines = false): AsyncGenerator<TextBlock> {
  let line = 1;
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  /** Where the first line ends in a bare line feed, a carriage return in a quoted cell is part of the cell. */
  let returns: boolean | undefined;

  function block(last: Uint8Array): TextBlock {
    let text = decode(concatBytes([...held, last]), name, line);
    const ascii = text.length === heldBytes + last.length;
    [held, heldBytes] = [[], 0];
    if (text.includes("\ufeff")) text = text.replace(/^\ufeff+/gm, "");
    if (returns === undefined && /[\r\n]/.test(text)) returns = /^[^\n]*\r/.test(text);
    const made = { text: returns ? text.replace(/\r{0,2}\n|\r/g, "\n") : text, line, ascii };
    line += countLines(made.text);
    return made;
  }

  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES) {
      const bytes = chunk.subarray(at, at + BLOCK_BYTES);
      let end = Math.max(0, wholeLines(bytes, returns));
      if (cutLines) end ||= bytes.findLastIndex((byte) => byte > CR && byte < 128) + 1;
      if (end) yield block(bytes.subarray(0, end));
      held.push(bytes.subarray(end));
      heldBytes += bytes.length - end;
      if (heldBytes > MAX_LINE_MIB << 20) {
        throw lineError(
          name,
          line,
          `is longer than the limit of ${MAX_LINE_MIB} MiB. Put each pair on a line of its own`,
        );
      }
    }
  }
  if (heldBytes) yield block(Uint8Array.of(LF));
}

/** Reads on until `enough` says so or the items end. Returns those read, and all the items from the start. */
export async function lookAhead<T>(
  iterable: AsyncIterable<T>,
  enough: (item: T) => boolean,
): Promise<[seen: T[], all: AsyncGenerator<T>]> {
  const seen: T[] = [];
  const items = iterable[Symbol.asyncIterator]();
  for (let next = await items.next(); !next.done; next = await items.next()) {
    seen.push(next.value);
    if (enough(next.value)) break;
  }
  async function* all(): AsyncGenerator<T> {
    yield* seen;
    yield* { [Symbol.asyncIterator]: () => items };
  }
  return [seen, all()];
}
