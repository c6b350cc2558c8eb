/** Short names, and for some terms a longer text with synonyms or a definition. */
export interface TermNames {
  labels: ReadonlyMap<string, string>;
  texts?: ReadonlyMap<string, string>;
}

export interface LookupOptions {
  /** The text to embed in place of a term, such as the name of an identifier. `readTerms` reads it from a file. */
  terms?: ReadonlyMap<string, string> | Record<string, string> | TermNames;
  /** The language of the terms, for multilingual Numberbatch. Default: `en`. */
  language?: string;
  /** The papers' look-up: the exact key, or else the mean of a term's words if all are known. */
  paper?: boolean;
}

/** `labels` and `texts` are for the terms that `terms` does not name. */
export interface QueryOptions extends LookupOptions, Partial<TermNames> {
  /** Whether to fill the table's `context`, where there are context vectors. */
  context?: boolean;
}

/** Terms to embed, and how. */
export interface TermQuery {
  terms: string[];
  /** The text that stands for each term: the term itself, unless it has a name or a label. */
  texts: string[];
  /** What messages call each term. */
  labels: string[];
  /** The papers' look-up. */
  strict: boolean;
  /** Chooses among multilingual Numberbatch's keys. */
  language: string;
  context: boolean;
}

/** The option `terms` in one shape. */
export function termNames(terms: LookupOptions["terms"]): TermNames {
  if (terms instanceof Map) return { labels: terms };
  if ((terms as TermNames)?.labels instanceof Map) return terms as TermNames;
  return { labels: new Map(Object.entries(terms ?? {})) };
}

export function termLabels(terms: LookupOptions["terms"]): ReadonlyMap<string, string> {
  return termNames(terms).labels;
}

/** Both, and for a term that both name, the later's alone. */
export function mergeTerms(earlier: LookupOptions["terms"], later: LookupOptions["terms"]): TermNames {
  const [old, own] = [termNames(earlier), termNames(later)];
  const kept = [...(old.texts ?? [])].filter(([term]) => !own.labels.has(term));
  return { labels: new Map([...old.labels, ...own.labels]), texts: new Map([...kept, ...(own.texts ?? [])]) };
}

/** The one place where `paper` becomes a setting of look-up. */
export function queryFor(terms: string[], options: QueryOptions): TermQuery {
  const { labels, paper: strict = false, language = "en", context = false } = options;
  const names = termNames(options.terms);
  const firstIn = (...maps: (ReadonlyMap<string, string> | undefined)[]): string[] => {
    const filled = maps.filter((map) => map?.size);
    return filled.length ? terms.map((term) => filled.find((map) => map?.get(term))?.get(term) ?? term) : terms;
  };
  const short = firstIn(names.labels, labels);
  const texts = strict ? short : firstIn(names.texts, names.labels, options.texts, labels);
  return { terms, texts, labels: short, strict, language: language.toLowerCase().split("-")[0], context };
}
