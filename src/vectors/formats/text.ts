// word2vec text, GloVe, fastText .vec and Numberbatch.
import { count, quote } from "../../util/text.js";
import { NON_FINITE, Rows } from "./rows.js";
import { decode, isBlank } from "./window.js";

/** A field that was meant as a value, whether or not it is a good one. */
export const VALUE = /^[-+]?(?:(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?|nan(?:\(\w*\))?|inf(?:inity)?)$/i;
/** "web 2.0" is a word, but "quindle -0.5" is a word and one value too many. */
const STRAY_VALUE = /[ \t](?:-\d[\d.]*|0\.\d+|\d+\.\d{3,}|\d[\d.]*e[-+]\d+|\d+\.\d+[ \t]+\d[\d.]*)$/i;

export class TextRows extends Rows {
  private readonly fields = new Uint32Array(this.row.buffer, this.row.byteOffset, 1);

  next(last: boolean): boolean {
    const { window, fields } = this;
    const { bytes, end, space } = window;
    const { lineEnd, dimensions } = this.layout;
    bytes[end] = lineEnd;
    while (window.start < end) {
      const { start } = window;
      const stop = space.kernels.scanLine(fields.byteOffset, start, lineEnd);
      if (stop === end && !last) break;
      window.start = Math.min(stop + 1, end);
      this.line++;
      if (!fields[0]) continue;
      let at = start;
      while (isBlank(bytes[at])) at++;
      this.wordStart = at;
      while (!isBlank(bytes[at])) at++;
      this.wordEnd = at;
      if (fields[0] !== dimensions + 1) this.findOddWord(start, stop, fields[0]);
      return true;
    }
    return false;
  }

  values(): Float32Array {
    return this.parse(this.wordEnd);
  }

  /** How many fields there are from `start` up to the first byte that is `end`. */
  protected countFields(start: number, end: number): number {
    this.window.space.kernels.scanLine(this.fields.byteOffset, start, end);
    return this.fields[0];
  }

  protected parse(start: number): Float32Array {
    const { row } = this;
    const { bytes, space } = this.window;
    const bad = space.kernels.parseValues(row.byteOffset, start, row.length);
    if (!bad) return row;
    let end = bad;
    while (!isBlank(bytes[end])) end++;
    const field = decode(bytes, bad, end);
    if (!VALUE.test(field)) throw this.error(`${quote(field)} is not a number. Mend or remove the line.`);
    if (field.includes(","))
      throw this.error(`${quote(field)} has a decimal comma. Save the file with decimal points.`);
    throw this.error(`non-finite value ${quote(field)}. ${NON_FINITE}`);
  }

  /** The last fields are the vector, and the rest is the word: it may have spaces, or be nothing else. */
  private findOddWord(start: number, stop: number, fields: number): void {
    const { bytes, ended, end } = this.window;
    const { dimensions } = this.layout;
    const miscounted = (): Error => {
      const cut = ended && stop === end && fields <= dimensions;
      const advice = cut ? "The file looks truncated" : "Mend or remove the line";
      return this.error(`expected ${count(dimensions, "value")}, found ${fields - 1}. ${advice}.`);
    };
    if (fields === dimensions && this.wordStart > start && VALUE.test(this.word())) {
      this.wordEnd = this.wordStart - 1;
      this.wordStart = start;
      return;
    }
    if (fields <= dimensions) throw miscounted();
    const firstEnd = this.wordEnd;
    for (let extra = fields - dimensions - 1; extra > 0; extra--) {
      while (isBlank(bytes[this.wordEnd])) this.wordEnd++;
      while (!isBlank(bytes[this.wordEnd])) this.wordEnd++;
    }
    if (STRAY_VALUE.test(this.word().slice(-40))) {
      this.wordEnd = firstEnd;
      throw miscounted();
    }
  }
}
