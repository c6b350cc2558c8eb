import { readDocuments } from "../dataset/documents/files.js";
import { type Match, TermMatcher } from "../dataset/documents/matcher.js";
import { type Paragraph, paragraphsOf } from "../dataset/documents/paragraphs.js";
import { LONGEST_SENTENCE, sentenceEnds } from "../dataset/documents/sentences.js";
import type { RowLabels } from "../dataset/labels.js";
import { listNames } from "../dataset/relations.js";
import { Run, type RunOptions, type Seconds } from "../engine/run.js";
import { type Glossary, readGlossary } from "../pairs/glossary.js";
import { countLines } from "../pairs/text.js";
import type { OpenSource, Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { checkOptions } from "../util/rules.js";
import { count } from "../util/text.js";
import { OPTIONS } from "./options.js";

export interface ExtractOptions extends RunOptions {
  /** A list, a table with synonyms or an ontology; or the terms themselves. */
  glossary: Source | readonly string[];
  /** The glossary's columns: the term or its id, then its names. */
  glossaryColumns?: string | readonly string[];
  /** JSON Lines: the field with the text. Default: `text`, or a like name. */
  field?: string;
  /** The language of an ontology's labels. Default: `en`. */
  language?: string;
}

/** Two terms in a sentence, the head first. Offsets count code points, and an end is one past the last. */
export interface ExtractRow extends RowLabels {
  head: string;
  tail: string;
  sentence: string;
  head_start: number;
  tail_start: number;
  source: string;
  /** Where the sentence starts. */
  line: number;
  head_end: number;
  tail_end: number;
}

export interface ExtractSummary {
  kind: "extract";
  documents: number;
  /** `crowded` sentences were too long, or had too many terms, for every two to get a row. */
  sentences: { read: number; used: number; crowded: number };
  terms: { read: number; found: number };
  pairs: number;
  /** The terms with the most mentions. */
  commonest: { term: string; label?: string; mentions: number }[];
  /** The first ten terms that no sentence has, by their labels. */
  notFound: string[];
  seconds: Seconds;
  warnings: string[];
}

export interface ExtractResult extends ExtractSummary {
  rows: ExtractRow[];
}

/** About the most rows of one sentence: every two of 32 terms. */
const MOST_ROWS = 500;
const BATCH = 1024;

/** Makes the rows of paragraphs, and counts what it sees. */
class Extractor {
  readonly sentences = { read: 0, used: 0, crowded: 0 };
  readonly mentions = new Map<string, number>();
  readonly matcher: TermMatcher;
  documents = 0;
  private readonly hasLabels: boolean;
  private rows: ExtractRow[] = [];

  constructor(
    private readonly glossary: Glossary,
    private readonly field?: string,
  ) {
    this.matcher = new TermMatcher(glossary);
    this.hasLabels = [...glossary.values()].some(({ label }) => label);
  }

  async *read(document: OpenSource): AsyncGenerator<ExtractRow[]> {
    for await (const paragraphs of paragraphsOf(document, this.field)) {
      for (const paragraph of paragraphs) {
        this.addParagraph(paragraph, document.name);
        if (this.rows.length >= BATCH) yield this.rows.splice(0);
      }
      yield this.rows.splice(0);
    }
    this.documents++;
  }

  private addParagraph({ text, line }: Paragraph, source: string): void {
    const matches = this.matcher.find(text);
    for (const { term } of matches) this.mentions.set(term, (this.mentions.get(term) ?? 0) + 1);
    let [start, next] = [0, 0];
    for (const stop of sentenceEnds(text, matches)) {
      this.sentences.read++;
      const before = this.rows.length;
      let isCrowded = false;
      while (start < stop) {
        const own: Match[] = [];
        let end = Math.min(stop, start + LONGEST_SENTENCE);
        if (end < stop) end = start + (text.slice(start, end).lastIndexOf(" ") + 1 || LONGEST_SENTENCE);
        while (matches[next]?.start < end) own.push(matches[next++]);
        end = Math.max(end, own.at(-1)?.end ?? 0);
        const sentence = text.slice(start, end);
        const isWhole = own.length < 2 || this.addRows(sentence, start, own, source, line);
        isCrowded ||= !isWhole || end < stop;
        line += countLines(sentence);
        start = end;
      }
      if (this.rows.length > before) this.sentences.used++;
      if (this.rows.length > before && isCrowded) this.sentences.crowded++;
    }
  }

  /** `from` is where the sentence starts in its paragraph. Says whether every two terms got their row. */
  private addRows(text: string, from: number, matches: Match[], source: string, line: number): boolean {
    const sentence = text.trim().replace(/[\t\n\r]/g, " ");
    const first = from + text.length - text.trimStart().length;
    const isWide = /[\ud800-\udbff]/.test(sentence);
    const offset = (index: number): number => (isWide ? [...sentence.slice(0, index - first)].length : index - first);
    const spans = matches.map(({ term, start, end }) => ({ term, start: offset(start), end: offset(end) }));
    const n = spans.length;
    const reach = (n * (n - 1)) / 2 > MOST_ROWS ? Math.ceil(MOST_ROWS / n) : n;
    for (const [i, head] of spans.entries()) {
      for (const tail of spans.slice(i + 1, i + 1 + reach)) {
        if (head.term === tail.term) continue;
        const row: ExtractRow = {
          head: head.term,
          tail: tail.term,
          sentence,
          head_start: head.start,
          tail_start: tail.start,
          source,
          line,
          head_end: head.end,
          tail_end: tail.end,
        };
        if (this.hasLabels) row.head_label = this.glossary.get(head.term)?.label;
        if (this.hasLabels) row.tail_label = this.glossary.get(tail.term)?.label;
        this.rows.push(row);
      }
    }
    return reach === n;
  }
}

/** The rows of `extract`, a batch at a time, in constant memory. Returns the summary. */
export async function* streamExtract(
  documents: Source | readonly Source[],
  options: ExtractOptions,
): AsyncGenerator<ExtractRow[], ExtractSummary> {
  checkOptions(options, OPTIONS.extract);
  const run = new Run(options);
  const { glossary: given, glossaryColumns: columns, language, signal } = options;
  run.stage("glossary");
  const source = Array.isArray(given) ? new Blob([given.join("\n")]) : (given as Source);
  const glossary = await readGlossary(source, { columns, language, signal, onWarning: run.warn.bind(run) });
  const extractor = new Extractor(glossary, options.field);
  const { matcher, mentions, sentences } = extractor;
  if (matcher.ambiguous.length) {
    const names = [...new Set(matcher.ambiguous)];
    run.warn(
      `The glossary has ${count(names.length, "name")} for more than one term: ${listNames(names)}. Such a label stands for its first term, and such a synonym for none.`,
    );
  }

  run.stage("extract");
  let pairs = 0;
  for await (const rows of readDocuments([documents].flat() as Source[], (own) => extractor.read(own), run, given)) {
    pairs += rows.length;
    run.detail = count(pairs, "pair");
    if (rows.length) yield rows;
  }
  const labelOf = (term: string): string => glossary.get(term)?.label ?? term;
  if (!pairs) {
    const terms = listNames([...(mentions.size ? mentions : glossary).keys()].map(labelOf));
    const cause = mentions.size
      ? `has two of the glossary's terms. Those found are`
      : "has any of the glossary's terms:";
    throw new RelvecError(`None of the ${count(sentences.read, "sentence")} ${cause} ${terms}.`);
  }
  if (sentences.crowded) {
    run.warn(
      `In ${count(sentences.crowded, "sentence")} of more than 32 terms or ${count(LONGEST_SENTENCE)} characters, only terms that are near each other were paired.`,
    );
  }
  const commonest = [...mentions].sort((a, b) => b[1] - a[1]).slice(0, 10);
  const notFound = [...glossary.keys()].filter((term) => !mentions.has(term)).slice(0, 10);
  return {
    kind: "extract",
    documents: extractor.documents,
    sentences,
    terms: { read: glossary.size, found: mentions.size },
    pairs,
    commonest: commonest.map(([term, mentions]) => ({ term, label: glossary.get(term)?.label, mentions })),
    notFound: notFound.map(labelOf),
    seconds: run.seconds(),
    warnings: run.warnings,
  };
}

/** Finds each two terms of a glossary that share a sentence, in files and folders of text, Markdown or JSON Lines. */
export async function extract(documents: Source | readonly Source[], options: ExtractOptions): Promise<ExtractResult> {
  const batches: ExtractRow[][] = [];
  const stream = streamExtract(documents, options);
  for (let next = await stream.next(); ; next = await stream.next()) {
    if (next.done) return { ...next.value, rows: batches.flat() };
    batches.push(next.value);
  }
}
