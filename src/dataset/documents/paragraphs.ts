// A document's paragraphs, from plain text, Markdown or JSON Lines.
import { isFields, valueAt } from "../../pairs/formats/documents.js";
import { lineRecords } from "../../pairs/formats/json.js";
import { lineError, readBlocks } from "../../pairs/text.js";
import type { OpenSource } from "../../platform/source.js";
import { quote } from "../../util/text.js";

export interface Paragraph {
  /** It has a line feed wherever the file goes on to its next line. */
  text: string;
  line: number;
}

const TEXT_FIELDS = ["text", "content", "contents", "body", "page_content", "document", "abstract"];
/** A longer paragraph is cut, after a sentence if it has one. */
const LONGEST = 1 << 15;
const QUOTE = /^(?:> ?)+/;
const BULLET = /^(?:[-*+•]|\d{1,3}[.)])\s+/;
/** A heading, a table's row or a rule. */
const ALONE = /^#{1,6}\s+|^\||^[-=*_ ]{3,}$/;
/** Images, links, tags and emphasis, each with the text that a reader sees in its group. */
const INLINE_MARKUP = [
  /!\[[^[\]]*\]\([^()]*\)()/g,
  /\[([^[\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^[\]]*\])/g,
  /<\/?[a-z!][^<>\n]*>()/gi,
  /(?:\*{1,3}|`+|\b_{1,2})(?=\S)([^*`_]+)(?:\*{1,3}|`+|_{1,2}\b)/g,
];

/** Whether a line looks broken in mid-sentence, unlike a title or an item of a list. */
function isWrapped(line: string, next: string): boolean {
  return line.length < 200 && (line.length > 45 || /^\p{Ll}/u.test(next) || /(,|[\u3000-\u9fff]{20})$/.test(line));
}

/** Joins lines into paragraphs. The text may come in pieces that end anywhere. */
class ParagraphReader {
  private found: Paragraph[] = [];
  private open: Paragraph | undefined;
  private previous = "";
  private rest = "";
  private line = 1;
  /** What ends the code block or the front matter that is being passed over. */
  private fence = "";

  constructor(private readonly markdown: boolean) {}

  read(piece: string): Paragraph[] {
    const lines = (this.rest + piece).split("\n");
    for (const [i, line] of lines.entries()) {
      this.rest = line;
      while (this.rest.length > LONGEST) {
        const start = this.rest.slice(0, LONGEST);
        const end = start.lastIndexOf(". ") + 1 || start.lastIndexOf("。") + 1 || start.lastIndexOf(" ") + 1 || LONGEST;
        this.add(start.slice(0, end).trim());
        this.close();
        this.rest = this.rest.slice(end);
      }
      if (i === lines.length - 1) break;
      this.add(this.rest.trim());
      this.line++;
    }
    return this.found.splice(0);
  }

  private add(raw: string): void {
    const line = this.markdown && this.isCode(raw) ? "" : raw.replace(QUOTE, "");
    const alone = ALONE.test(line);
    const isFull = (this.open?.text.length ?? 0) > (/[.!?。]$/.test(this.previous) ? LONGEST / 2 : LONGEST);
    if (!line || alone || isFull || BULLET.test(line) || !(this.markdown || isWrapped(this.previous, line)))
      this.close();
    const text = line.replace(alone ? /^#+\s+/ : BULLET, "");
    if (this.open) this.open.text += `\n${text}`;
    else if (text) this.open = { text, line: this.line };
    if (alone) this.close();
    this.previous = line;
  }

  private isCode(line: string): boolean {
    const inside = Boolean(this.fence);
    if (inside && line.startsWith(this.fence)) this.fence = "";
    else this.fence ||= (this.line === 1 && line === "---" ? line : /^(```+(?!.*`)|~~~+)/.exec(line)?.[0]) ?? "";
    return inside || Boolean(this.fence);
  }

  private close(): void {
    if (!this.open) return;
    for (const markup of this.markdown ? INLINE_MARKUP : []) this.open.text = this.open.text.replace(markup, "$1");
    this.found.push(this.open);
    this.open = undefined;
  }
}

export async function isJsonLines(source: OpenSource): Promise<boolean> {
  return /\.(jsonl|ndjson)(\.gz)?$/i.test(source.name) || /^\{ ?"/.test(new TextDecoder().decode(await source.peek(8)));
}

/** The text of each record of JSON Lines, with the record's line. */
export async function* recordTexts(source: OpenSource, field?: string): AsyncGenerator<Paragraph[]> {
  const fields = field === undefined ? TEXT_FIELDS : [field];
  for await (const { values, lines } of lineRecords(source)) {
    yield values.map((record, i) => {
      const text = fields.map((name) => valueAt(record, name)).find((value) => typeof value === "string");
      const own = isFields(record) ? record : {};
      if (text !== undefined || fields.some((name) => own[name] === null)) return { text: text ?? "", line: lines[i] };
      const keys = Object.keys(own).slice(0, 12).map(quote);
      throw lineError(
        source.name,
        lines[i],
        `has no text in ${quote(fields[0])}. Its fields are ${keys.join(", ") || "none"}`,
      );
    });
  }
}

export async function* paragraphsOf(source: OpenSource, field?: string): AsyncGenerator<Paragraph[]> {
  if (await isJsonLines(source)) {
    for await (const records of recordTexts(source, field)) {
      yield records.flatMap(({ text, line }) =>
        new ParagraphReader(false).read(`${text}\n\n`).map((own) => ({ text: own.text.replaceAll("\n", " "), line })),
      );
    }
    return;
  }
  const reader = new ParagraphReader(/\.(md|mdx|markdown)(\.gz)?$/i.test(source.name));
  for await (const { text } of readBlocks(source, true)) yield reader.read(text);
  yield reader.read("\n\n");
}
