// A model's terms and its vectors, found again and checked against those that it was trained on.

import { Names } from "../dataset/names.js";
import { Dictionary } from "../dataset/triples.js";
import type { Run } from "../engine/run.js";
import { indicesWhere } from "../util/arrays.js";
import { RelvecError } from "../util/errors.js";
import { Queue } from "../util/queue.js";
import { quote } from "../util/text.js";
import { type Embedded, type Embedder, openEmbedder, type VectorOptions } from "../vectors/terms.js";
import type { ModelContent } from "./content.js";
import { comparePrints, hasPrint } from "./fingerprints.js";

/** Where a model's vectors are now. Default: where they were in training. `terms` adds to the model's own. */
export type ModelVectors = Omit<VectorOptions, "paper" | "language">;

const CHOICES = ["vectors", "contextVectors", "vectorWords", "ignoreCount", "cache", "transformers"] as const;

/** Those of a call's options that say where the vectors are. A model must not keep the rest, such as test rows. */
export function vectorChoices(options: ModelVectors): ModelVectors {
  return Object.fromEntries(CHOICES.filter((key) => options[key] !== undefined).map((key) => [key, options[key]]));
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
}

export class Vocabulary {
  readonly terms: Dictionary;
  readonly names: Names;
  private readonly labels: Map<string, string>;
  /** Calls of the model may overlap, and they share the embedder. */
  private readonly lookUps = new Queue();

  private constructor(
    private readonly content: ModelContent,
    readonly embedder: Embedder,
  ) {
    this.terms = new Dictionary(content.terms);
    this.labels = new Map(content.labels);
    this.names = new Names(this.terms, { labels: this.labels, prefixes: new Map(content.prefixes) });
  }

  static async open(content: ModelContent, vectors: ModelVectors, run: Run): Promise<Vocabulary> {
    const { recipe, context } = content;
    const vocabulary = new Vocabulary(content, await openEmbedder({ ...vectors, recipe, context }, run));
    await vocabulary.check(run).catch((error) => {
      vocabulary.embedder.close();
      throw error;
    });
    return vocabulary;
  }

  /** The vectors of terms, however they are written. `labels` are those of the file that the terms come from. */
  async resolve(written: string[], labels: ReadonlyMap<string, string> | undefined, run: Run): Promise<Resolved> {
    const terms = written.map((term) => this.names.resolve(term, run));
    const trainingRows = Int32Array.from(terms, (term) => this.terms.indexOf(term));
    const texts = new Map<string, string>();
    terms.forEach((term, i) => {
      // A training term keeps the text that it was trained with.
      const label = this.labels.get(term) ?? (trainingRows[i] < 0 ? labels?.get(term) : undefined);
      if (label) texts.set(term, label);
    });
    const table = await this.lookUps.add(() => this.embedder.embed(terms, run, texts), run.options.signal);
    if (this.content.context && !table.context) {
      throw new RelvecError(
        `The model needs the context vectors of ${table.coverage.vectors}. Give \`contextVectors\`.`,
      );
    }
    const { changed } = await comparePrints(this.content.prints, trainingRows, table, run);
    return { ...table, trainingRows, changed: changed.map((row) => terms[row]) };
  }

  /** The verdict rests on the model's own terms, so that it is the same for any pairs. */
  private async check(run: Run): Promise<void> {
    const { terms, prints, recipe } = this.content;
    const printed = indicesWhere(terms.length, (term) => hasPrint(prints, term));
    const sample = printed.filter((_, i) => i % Math.ceil(printed.length / PROBE.first) === 0);
    const probes: Int32Array[] = [sample];
    for (let i = 0; sample.length < printed.length && i < printed.length; i += PROBE.most) {
      probes.push(printed.subarray(i, i + PROBE.most));
    }
    let [same, different, name, example] = [0, 0, "", ""];
    for (const probe of probes) {
      const { coverage, changed } = await this.resolve(
        Array.from(probe, (term) => terms[term]),
        undefined,
        run,
      );
      same += coverage.found - changed.length;
      // A subset of the vectors may have only a part of a phrase, or only the singular.
      different += Math.max(0, changed.length - coverage.partial.count - coverage.steps.singular);
      [name, example] = [coverage.vectors, example || changed[0]];
      if (same + different >= WITNESSES) break;
    }
    const original = recipe.vectors.map((source) => source.name).join(" + ");
    if (different > same) {
      throw new RelvecError(
        `The model was made with other vectors: ${name} gives different values for its terms, such as ${quote(example)}. Give it the original ${original}, or a subset, with \`vectors\`.`,
      );
    }
    if (!same) run.warn(`${name} has none of the model's terms, so nothing shows that it is a part of ${original}.`);
  }
}
