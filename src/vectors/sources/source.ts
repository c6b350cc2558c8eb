import type { Run } from "../../engine/run.js";
import { RelvecError } from "../../util/errors.js";
import { quote } from "../../util/text.js";
import type { Answer } from "../lookup/lookup.js";
import type { TermQuery } from "../lookup/query.js";

export interface Part {
  name: string;
  answer(request: TermQuery, run: Run): Promise<Answer>;
  close?(): void;
}

export interface ModelOptions {
  /** `false` keeps a transformer's vectors out of the cache on disk. */
  cache?: boolean;
  /** The module @huggingface/transformers, where relvec cannot import it by that name, as in a page with no bundler. */
  transformers?: object;
}

/** Files are checked as they are parsed; this is for numbers that a program hands over. */
export function checkFinite(name: string, terms: string[], { input, context, dimensions }: Answer): void {
  for (const matrix of context ? [input, context] : [input]) {
    let at = 0;
    while (at < matrix.length && Number.isFinite(matrix[at])) at++;
    if (at === matrix.length) continue;
    throw new RelvecError(
      `${name}: the vector of ${quote(terms[Math.floor(at / dimensions)])} has a non-finite value.`,
    );
  }
}
