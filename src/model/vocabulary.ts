// A model's terms and its vectors, found again and checked against those that it was trained on.

import { addLabels, type Labels } from "../dataset/labels.js";
import { expandName, Names } from "../dataset/names.js";
import { Dictionary } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import type { Pair } from "../pairs/pair.js";
import { indicesWhere } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { Queue } from "../util/queue.js";
import { quote } from "../util/text.js";
import type { TermNames } from "../vectors/lookup/query.js";
import { mergeTerms } from "../vectors/lookup/query.js";
import type { TermTable } from "../vectors/table.js";
import { type Embedded, type Embedder, openEmbedder, type VectorOptions } from "../vectors/terms.js";
import type { ModelContent } from "./content.js";
import { comparePrints, fingerprints, hasPrint } from "./fingerprints.js";
import { hasSigns, NAME_SERVES, NEEDS_TEXT } from "./shareable.js";

/** Where a model's vectors are now. Default: where they were in training. `terms` adds to the model's own. */
export type ModelVectors = Omit<VectorOptions, "paper" | "language">;

const CHOICES = [
  "vectors",
  "contextVectors",
  "vectorWords",
  "vectorWordsColumns",
  "pooling",
  "ignoreCount",
  "cache",
  "transformers",
] as const;

/** Those of a call's options that say where the vectors are. A model must not keep the rest, such as test rows. */
export function vectorChoices(options: ModelVectors): ModelVectors {
  const given = CHOICES.filter((key) => options[key] !== undefined).map((key) => [key, options[key]]);
  return Object.fromEntries(given.map(([key, value]) => [key, Array.isArray(value) ? [...value] : value]));
}

/** Training terms that are looked up at first, and at most at once, to check the vectors. */
const PROBE = { first: 32, most: 16384 };
/** How many of them the vectors must have for the check to end. */
const WITNESSES = 16;

export interface Resolved extends Embedded {
  /** Each term's index among the training terms, or −1. */
  trainingRows: Int32Array;
  /** Training terms whose vectors are not those of training. */
  changed: string[];
  /** Training terms that go without a vector, since their text was neither saved nor given. */
  textless: string[];
}

export class Vocabulary {
  readonly terms: Dictionary;
  readonly names: Names;
  private readonly labels: Labels;
  private readonly texts: Labels;
  /** Calls of the model may overlap, and they share the embedder. */
  private readonly lookUps = new Queue();
  /** Training terms whose vectors were those of training, and were not, until there are enough for a verdict. */
  private readonly witnesses = { same: 0, different: 0 };

  private constructor(
    private readonly content: ModelContent,
    readonly embedder: Embedder,
    /** The texts of `terms`, from training and from the caller. */
    readonly named: TermNames,
  ) {
    this.terms = new Dictionary(content.terms);
    this.labels = new Map(content.labels);
    this.texts = new Map(content.texts);
    this.names = new Names(this.terms, { labels: this.labels, prefixes: new Map(content.prefixes) });
  }

  static async open(content: ModelContent, vectors: ModelVectors, run: Run): Promise<Vocabulary> {
    const { recipe, context } = content;
    const named = mergeTerms({ labels: new Map(recipe.terms), texts: new Map(recipe.texts) }, vectors.terms);
    const vocabulary = new Vocabulary(content, await openEmbedder({ ...vectors, recipe, context }, run), named);
    await vocabulary.check(run).catch((error) => {
      vocabulary.embedder.close();
      throw error;
    });
    return vocabulary;
  }

  /** The vectors of terms, however they are written. `file` has the labels and texts of their own file. */
  async resolve(written: string[], file: Partial<TermNames> | undefined, run: Run): Promise<Resolved> {
    const terms = written.map((term) => this.names.resolve(term, run));
    const trainingRows = Int32Array.from(terms, (term) => this.terms.indexOf(term));
    const withheld = trainingRows.map((term) => this.content.withheld?.[term] ?? 0);
    const [labels, texts] = [new Map<string, string>(), new Map<string, string>()];
    terms.forEach((term, i) => {
      // A training term keeps the text that it was trained with.
      const isOpen = !this.labels.has(term) && (trainingRows[i] < 0 || withheld[i]);
      const label = (isOpen ? file?.labels : this.labels)?.get(term);
      const text = (isOpen ? file?.texts : this.texts)?.get(term);
      if (label) labels.set(term, label);
      if (text) texts.set(term, text);
    });
    const table = await this.lookUps.add(() => this.embedder.embed(terms, run, labels, texts), run.options.signal);
    if (this.content.context && !table.context) {
      throw new RelvecError(
        `The model needs the context vectors of ${table.coverage.vectors}. Give \`contextVectors\`.`,
      );
    }
    const { changed } = await comparePrints(this.content.prints, trainingRows, table, run);
    const textless: string[] = [];
    const prints = withheld.some(Boolean) && (await fingerprints(table, terms.length, run));
    const byLabel = { same: 0, different: 0 };
    terms.forEach((term, row) => {
      if (!prints || !withheld[row]) return;
      const fromFile = labels.has(term) || texts.has(term);
      if (withheld[row] & NEEDS_TEXT && !fromFile && !this.named.labels.has(term)) {
        textless.push(term);
        table.found[row] = 0;
        for (const matrix of [table.input, table.context])
          matrix?.fill(0, row * table.dimensions, (row + 1) * table.dimensions);
      } else if (table.found[row]) {
        const same = hasSigns(withheld[row], prints, row);
        if (!same) changed.push(row);
        if (fromFile) byLabel[same ? "same" : "different"]++;
      }
    });
    const resolved = { ...table, trainingRows, changed: changed.map((row) => terms[row]), textless };
    // Where every term has a label, only now can the vectors be checked.
    if (this.witness(byLabel.same, byLabel.different)) this.refuseOthers(resolved);
    return resolved;
  }

  /** The vectors of the words of sentences. */
  async embedWords(words: string[], run: Run): Promise<TermTable> {
    const embed = () => this.embedder.embed([], run, undefined, undefined, words);
    return (await this.lookUps.add(embed, run.options.signal)).words;
  }

  /** The text of an identifier, by which it is found in a sentence. */
  labelOf(term: string): string | undefined {
    return this.named.labels.get(term) ?? this.labels.get(term);
  }

  /** Gives the rows their terms' labels, if there are any: the model's, or else those of the rows' file. */
  addLabels<R extends Pair>(rows: R[], ofFile: Labels = new Map()): R[] {
    const sources = [this.named.labels, this.labels, ofFile].filter(({ size }) => size);
    if (!sources.length) return rows;
    const prefixes = new Map(this.content.prefixes);
    const labelOf = (term: string) => sources.find((source) => source.has(term))?.get(term);
    return addLabels(rows, { size: 1, get: (term) => labelOf(term) ?? labelOf(expandName(term, prefixes)) } as Labels);
  }

  /** Returns whether these have made the witnesses enough. */
  private witness(same: number, different: number): boolean {
    const { witnesses } = this;
    if (witnesses.same + witnesses.different >= WITNESSES) return false;
    witnesses.same += same;
    witnesses.different += different;
    return witnesses.same + witnesses.different >= WITNESSES;
  }

  private get original(): string {
    return this.content.recipe.vectors.map((source) => source.name).join(" + ");
  }

  private refuseOthers({ coverage, changed }: Resolved): void {
    if (this.witnesses.different <= this.witnesses.same) return;
    Object.assign(this.witnesses, { same: 0, different: 0 });
    throw new RelvecError(
      `The model was made with other vectors: ${coverage.vectors} gives different values for its terms, such as ${quote(changed[0])}. Give it the original ${this.original}, or a subset, with \`vectors\`.`,
    );
  }

  /** The verdict rests on the model's own terms, so that it is the same for any pairs. */
  private async check(run: Run): Promise<void> {
    const { terms, prints, withheld } = this.content;
    const byName = (term: number): boolean => ((withheld?.[term] ?? 0) & NAME_SERVES) > 0;
    const byText = (term: number): unknown => withheld?.[term] && this.named.labels.has(terms[term]);
    const printed = indicesWhere(terms.length, (term) => hasPrint(prints, term) || byName(term) || byText(term));
    const sample = printed.filter((_, i) => i % Math.ceil(printed.length / PROBE.first) === 0);
    const probes: Int32Array[] = sample.length ? [sample] : [];
    for (let i = 0; sample.length < printed.length && i < printed.length; i += PROBE.most) {
      probes.push(printed.subarray(i, i + PROBE.most));
    }
    let shown: Resolved | undefined;
    for (const probe of probes) {
      const names = Array.from(probe, (term) => terms[term]);
      const resolved = await this.resolve(names, undefined, run);
      const { coverage, changed } = resolved;
      if (!shown?.changed.length) shown = resolved;
      // A name may be looked up otherwise than the label that it spells out, so three that differ count as one.
      const spelt = changed.filter((term) => byName(this.terms.indexOf(term))).length;
      // A subset of the vectors may have only a part of a phrase, or only the singular.
      const different = Math.max(
        0,
        changed.length - (2 * spelt) / 3 - coverage.partial.count - coverage.steps.singular,
      );
      if (this.witness(coverage.found - changed.length, different)) break;
    }
    if (!shown) return;
    this.refuseOthers(shown);
    if (this.witnesses.same) return;
    const name = shown.coverage.vectors;
    run.warn(`${name} has none of the model's terms, so nothing shows that it is a part of ${this.original}.`);
  }
}
