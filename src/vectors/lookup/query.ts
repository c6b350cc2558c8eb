export interface LookupOptions {
  /** The text to embed in place of a term, such as the name of an identifier. `readMapping` reads it from a file. */
  terms?: ReadonlyMap<string, string> | Record<string, string>;
  /** The language of the terms, for multilingual Numberbatch. Default: `en`. */
  language?: string;
  /** The papers' look-up: the exact key, or else the mean of a term's words if all are known. */
  paper?: boolean;
}

export interface QueryOptions extends LookupOptions {
  /** Whether to fill the table's `context`, where there are context vectors. */
  context?: boolean;
  /** Texts for the terms that `terms` does not name. */
  labels?: ReadonlyMap<string, string>;
}

/** Terms to embed, and how. */
export interface TermQuery {
  terms: string[];
  /** The text that stands for each term: the term itself, unless it has a name or a label. */
  texts: string[];
  /** The papers' look-up. */
  strict: boolean;
  /** Chooses among multilingual Numberbatch's keys. */
  language: string;
  context: boolean;
}

export function entriesOf(terms: LookupOptions["terms"] = {}): [string, string][] {
  return terms instanceof Map ? [...terms] : Object.entries(terms);
}

/** The one place where `paper` becomes a setting of look-up. */
export function queryFor(terms: string[], options: QueryOptions): TermQuery {
  const { labels, paper: strict = false, language = "en", context = false } = options;
  const names = options.terms instanceof Map ? options.terms : new Map(entriesOf(options.terms));
  const texts = names.size || labels ? terms.map((term) => names.get(term) || labels?.get(term) || term) : terms;
  return { terms, texts, strict, language: language.toLowerCase().split("-")[0], context };
}
