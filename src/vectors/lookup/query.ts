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
