// Finds a glossary's terms in a text, by a trie of their words.
import type { Glossary } from "../../pairs/glossary.js";
import { isCode, readable, singulars } from "../../vectors/lookup/spelling.js";
import { termWords, tokenise } from "../sentence.js";

/** A term in a text, from one index of that string up to another. */
export interface Match {
  term: string;
  start: number;
  end: number;
}

/** One way to write a term. */
interface Name {
  term: string;
  text: string;
  isSynonym: boolean;
  /** "WHO" is not "who". Thesauri have many such synonyms, like "HIM" for the hot ionized medium. */
  needsCapitals?: boolean;
}

interface TrieNode {
  next?: Map<string, TrieNode>;
  names?: Name[];
}

/** Words that are seldom meant as a term, and that often open a sentence. */
export const COMMON_WORD =
  /^(?:[a-z]|a[mnst]|all|and|are|b[ey]|but|can|do|for|go|ha[ds]|he|her|hi[ms]|i[fnst]|its|m[ey]|may|no|not|o[fnr]|one|our|she|so|the|these|they|this|to|u[ps]|was|we|who)$/i;

const MOST_CACHED = 1 << 16;

export class TermMatcher {
  /** Synonyms of several terms, which are not looked for; and names of several terms, which stand for the first. */
  readonly ambiguous: string[] = [];
  private readonly root: TrieNode = {};
  /** The glossary's words, each under itself and under its singular. */
  private readonly words = new Map<string, string[]>();
  private readonly plurals = new Map<string, string[]>();

  constructor(glossary: Glossary) {
    const names = new Map<string, Name | undefined>();
    for (const isSynonym of [false, true]) {
      for (const [term, { label, synonyms }] of glossary) {
        for (const text of isSynonym ? synonyms : [label ?? nameIn(term)]) {
          const earlier = names.get(text);
          if (!names.has(text)) names.set(text, { term, text, isSynonym });
          else if (earlier && earlier.term !== term && earlier.isSynonym === isSynonym) {
            this.ambiguous.push(text);
            if (isSynonym) names.set(text, undefined);
          }
        }
      }
    }
    for (const name of names.values()) if (name) this.insert(name);
  }

  /** The matches in order. Of two that overlap, the longer is kept. */
  find(text: string): Match[] {
    const { tokens, starts } = tokenise(text);
    const found: [first: number, last: number, inflected: number, names: Name[]][] = [];
    const follow = (node: TrieNode, first: number, at: number, inflected: number): void => {
      for (const word of this.formsOf(tokens[at])) {
        const next = node.next?.get(word);
        if (!next) continue;
        const changes = inflected + Number(word !== tokens[at]);
        if (next.names) found.push([first, at, changes, next.names]);
        const after = tokens[at + 1] === "-" ? at + 2 : at + 1;
        if (next.next && after < tokens.length) follow(next, first, after, changes);
      }
    };
    for (let i = 0; i < tokens.length; i++) follow(this.root, i, i, 0);
    found.sort((a, b) => b[1] - b[0] - (a[1] - a[0]) || a[0] - b[0] || a[2] - b[2]);

    const taken = new Uint8Array(tokens.length);
    const matches: Match[] = [];
    for (const [first, last, , names] of found) {
      // Those taken so far are no shorter, so none lies wholly inside this one.
      if (taken[first] || taken[last]) continue;
      const start = starts[first];
      let end = starts[last + 1] ?? text.length;
      while (/[\s_\p{Cf}]/u.test(text[end - 1])) end--;
      const name = chooseName(names, text.slice(start, end));
      if (!name) continue;
      taken.fill(1, first, last + 1);
      matches.push({ term: name.term, start, end });
    }
    return matches.sort((a, b) => a.start - b.start);
  }

  private insert(name: Name): void {
    const { text, isSynonym } = name;
    const isCommon = COMMON_WORD.test(text);
    const isAcronym = /^[A-Z]{2,5}$/.test(text);
    if (!/[\p{L}\p{N}]/u.test(text) || (isSynonym && isCommon && !isAcronym)) return;
    name.needsCapitals = isSynonym ? isAcronym : isCommon && text === text.toUpperCase();
    let node = this.root;
    for (const word of termWords(text)) {
      node.next ??= new Map();
      if (!node.next.has(word)) node.next.set(word, {});
      node = node.next.get(word) as TrieNode;
      if (this.words.get(word)?.includes(word)) continue;
      // "AIDS" is no plural of "aid", nor "Ares" of "are".
      const others = isAcronym ? [] : singulars(word).filter((form) => !COMMON_WORD.test(form));
      for (const form of [word, ...others]) this.words.set(form, [...(this.words.get(form) ?? []), word]);
    }
    node.names = [...(node.names ?? []), name];
  }

  /** The glossary's words that a word of the text may stand for. */
  private formsOf(word: string): readonly string[] {
    let forms = this.plurals.get(word);
    if (forms) return forms;
    if (this.plurals.size > MOST_CACHED) this.plurals.clear();
    forms = [...(this.words.get(word) ?? []), ...singulars(word).filter((one) => this.words.get(one)?.includes(one))];
    this.plurals.set(word, forms);
    return forms;
  }
}

/** The words in a term that has no label. A serial number at the end of an IRI is none. */
function nameIn(term: string): string {
  return isCode(readable(term)) ? term : readable(term);
}

/** Of names that differ only in case or hyphens: the one that is written here, or else the first that may be. */
function chooseName(names: Name[], written: string): Name | undefined {
  const fits = ({ text, needsCapitals }: Name): boolean => !needsCapitals || written.startsWith(text);
  return names.find(({ text }) => text === written) ?? names.find(fits);
}
