import type { Run } from "../engine/run.js";
import { IS_A, OBO, RDFS } from "../pairs/graph/iris.js";
import { filesOf } from "../pairs/origin.js";
import type { Pair } from "../pairs/pair.js";
import { typedForm } from "../pairs/relations.js";
import { count, lastPart, quote } from "../util/text.js";
import type { Dictionary } from "./triples.js";

/** What an RDF graph calls its terms. */
export interface Naming {
  labels: ReadonlyMap<string, string>;
  /** Longer texts to embed, with synonyms and definitions. */
  texts?: ReadonlyMap<string, string>;
  prefixes: ReadonlyMap<string, string>;
}

/** The labels and prefixes of files that were RDF. Where they differ, the first file's hold. */
export function namingOf(...files: (readonly Pair[] | undefined)[]): Naming {
  const { labels = new Map(), texts, prefixes = {} } = filesOf(...files) ?? {};
  return { labels, texts, prefixes: new Map(Object.entries(prefixes)) };
}

/** The IRI that `<IRI>` or `prefix:name` stands for. Other text comes back as it is. */
export function expandName(text: string, prefixes: Naming["prefixes"]): string {
  if (/^<\w+:\S+>$/.test(text)) return text.slice(1, -1);
  const colon = text.indexOf(":");
  const space = colon < 0 ? undefined : prefixes.get(text.slice(0, colon));
  return space === undefined || /\s|^[^:]*:\/\//.test(text) ? text : space + text.slice(colon + 1);
}

const SUBCLASS = `${RDFS}subClassOf`;

/** An ontology's OBO file writes `PATO:0000001` for what its OWL file gives as an IRI. This is the other of the two. */
export function oboTwin(text: string): string | undefined {
  if (text === IS_A || text === SUBCLASS) return text === SUBCLASS ? IS_A : SUBCLASS;
  if (text.startsWith(OBO)) return text.slice(OBO.length).replace("_", ":");
  return /^[A-Za-z]+:\d+$/.test(text) ? OBO + text.replace(":", "_") : undefined;
}

/** "Polish" and "polish" may be two things, so they stay apart. More often one is a slip, which splits a term's edges. */
export function warnOfSpellings(terms: readonly string[], run: Run): void {
  const firsts = new Map<string, string>();
  const alike: string[] = [];
  for (const term of terms) {
    const form = typedForm(term);
    const first = firsts.get(form);
    if (first === undefined) firsts.set(form, term);
    else alike.push(`${quote(first)} and ${quote(term)}`);
  }
  if (!alike.length) return;
  const more = alike.length > 3 ? `; ${count(alike.length - 3)} more` : "";
  run.warn(
    `Terms that differ only in case or spacing count as different terms: ${alike.slice(0, 3).join("; ")}${more}.`,
  );
}

/** Ambiguous labels are named one by one up to this many. */
const MOST_REPORTED = 10;

const fold = (label: string): string =>
  label
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s_]+/g, " ")
    .trim();

/** Finds a graph's term from any way of writing it: its IRI, `<IRI>`, `prefix:name` or its label. */
export class Names {
  /** The terms with each label, by the label without case. */
  private labelled: Map<string, string[]> | undefined;
  private readonly reported = new WeakMap<Run, Set<string>>();

  constructor(
    private readonly terms: Dictionary,
    private readonly naming: Naming,
  ) {}

  /** The graph's own spelling of a term. A label of several terms is reported, and stays as it is. */
  resolve(text: string, run: Run): string {
    if (this.terms.indexOf(text) >= 0) return text;
    const iri = expandName(text, this.naming.prefixes);
    const twin = oboTwin(text) ?? oboTwin(iri);
    if (twin && this.terms.indexOf(twin) >= 0) return twin;
    if (iri !== text) return iri;
    const alike = this.withLabel(text);
    const exact = alike.filter((term) => this.labelOf(term) === text);
    const candidates = exact.length ? exact : alike;
    if (candidates.length > 1) this.report(text, candidates, run);
    return candidates.length === 1 ? candidates[0] : text;
  }

  /** An IRI with no label is shown by its last part, and so can be written that way. */
  private labelOf(term: string): string | undefined {
    const short = lastPart(term);
    return this.naming.labels.get(term) ?? (short === term ? undefined : short);
  }

  private withLabel(label: string): string[] {
    if (!this.labelled) {
      this.labelled = new Map();
      for (const term of this.terms.names) {
        const text = this.labelOf(term);
        if (text === undefined) continue;
        if (!this.labelled.get(fold(text))?.push(term)) this.labelled.set(fold(text), [term]);
      }
    }
    return this.labelled.get(fold(label)) ?? [];
  }

  private report(label: string, terms: string[], run: Run): void {
    const reported = this.reported.get(run) ?? new Set();
    this.reported.set(run, reported);
    if (reported.has(label)) return;
    if (reported.size === MOST_REPORTED)
      return void run.warn("More labels are ambiguous, and were taken as new terms.");
    reported.add(label);
    const which = terms.slice(0, 3).join(", ") + (terms.length > 3 ? ", …" : "");
    run.warn(
      `The label ${quote(label)} is ambiguous (${which}), so it was taken as a new term. Name one of them by its IRI.`,
    );
  }
}
