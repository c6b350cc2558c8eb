import type { RunOptions } from "../engine/run.js";
import type { OpenSource } from "../platform/source.js";
import type { PairBatch, Records, TableRows } from "./pair.js";

export type Selection = "single-words" | "no-other" | "no-direction" | "lower-case";

export interface ReadOptions extends RunOptions {
  /** The columns' order (`head,relation,tail`), their names (`head=from,tail=to.name`) or their numbers (`head=2,tail=4`). */
  columns?: string | readonly string[];
  /** The worksheet to read from an xlsx file, or the list to read from a JSON object. */
  sheet?: string;
  /** Graphs: the language of the labels. Default: `en`. */
  language?: string;
  /** Graphs: keep schema declarations, annotations, obsolete terms and blank nodes. */
  keepSchema?: boolean;
  /** The first three are how Gábor et al. chose their pairs from SemEval-2010 Task 8. */
  select?: readonly Selection[];
  /**
   * `false` for any part of a split table: every row is a pair, whatever the other rows hold, and there may be none.
   * `columns` is then an order, by default `head,tail`.
   */
  header?: boolean;
  /** Names that the caller will add to each pair. A column with such a name is carried as `input_NAME`. */
  reserved?: readonly string[];
}

/** What the reader of each format is given. */
export interface ReaderOptions extends Omit<ReadOptions, "columns"> {
  /** The file as messages name it. */
  name: string;
  columns?: string[];
  warn(message: string): void;
  /** Whether the table may have one column, so that spaces separate nothing. */
  oneColumn?: boolean;
  /** A graph then gives no pairs, but tells this of each of its terms. */
  onTerm?(term: string, label: string | undefined, synonyms: string[]): void;
  /** Whether a row is the header of the table that is wanted, for a file that has several. */
  isHeader(row: string[]): boolean;
}

/** The start of a file, by which its format is recognised. Bytes that are not UTF-8 are U+FFFD here. */
export interface FileStart {
  name: string;
  /** Whether the user has said which columns to read, and so takes the file for a table. */
  hasColumns: boolean;
  /** The first 8 bytes, one character each. */
  magic: string;
  /** From the first character that is not a space: 200 lines or more, or 1 MiB. A first line of JSON Lines may be all. */
  text: string;
  lines: string[];
  /** The first line that is neither blank nor a comment, trimmed. */
  first: string;
}

/** A reader takes bytes from `source.chunks`, or whole lines from `readBlocks(source)`. */
type Reader<T> = (source: OpenSource, options: ReaderOptions, start: FileStart) => AsyncIterable<T>;

/** A format loads a reader of pairs, of rows of cells, or of records with named fields. */
export type PairFormat = { extension?: RegExp; matches(start: FileStart): boolean } & (
  | { pairs(): Promise<Reader<PairBatch>> }
  | { records(): Promise<Reader<Records>> }
  | { rows(): Promise<Reader<TableRows>> }
);
