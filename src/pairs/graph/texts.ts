// The label, synonyms and definition of each term, in the language that fits best.
import { termText } from "../origin.js";
import { type TextField, textPropertyOf } from "./vocabulary.js";

export interface Literal {
  value: string;
  language?: string;
}

/** Of two texts, the one with the lower `fit` is better, and then the one with the lower `rank`. */
interface Text {
  values: string[];
  language: string;
  fit: number;
  rank: number;
}

const [ASKED, VARIANT, UNTAGGED, ENGLISH, FOREIGN] = [0, 1, 2, 3, 4];

/** An IRI that ends in words, as `…#CheeseTopping` does and `…/c_1234` does not. */
const WORDED = /[/#](?=[^/#]*[a-z]{3})[A-Za-z_-]+$/;

/** A copy. A part of a string keeps the whole alive, which here is a block of the file. */
export const detached = (text: string): string => [text.slice(0, 1), text.slice(1)].join("");

export class TermTexts {
  private readonly fields: Record<TextField, Map<number, Text>> = {
    label: new Map(),
    synonym: new Map(),
    definition: new Map(),
    content: new Map(),
  };

  private readonly properties = new Map<string, ReturnType<typeof textPropertyOf>>();

  constructor(readonly language: string) {}

  isText(property: string): boolean {
    if (!this.properties.has(property)) this.properties.set(detached(property), textPropertyOf(property));
    return this.properties.get(property) !== undefined;
  }

  offer(node: number, property: string, { value, language = "" }: Literal): void {
    const { field, rank } = this.properties.get(property) ?? {};
    if (!field || rank === undefined || !/\S/.test(value)) return;
    const isList = field === "synonym";
    const fit = Math.max(this.fitOf(language.toLowerCase()), isList ? UNTAGGED : ASKED);
    const best = this.fields[field].get(node);
    const order = best ? fit - best.fit || (isList ? 0 : rank - best.rank) : -1;
    if (order > 0 || (order === 0 && !isList)) return;
    const text = detached(value.replace(/\s{2,}|[^\S ]/g, " ").trim());
    if (order < 0) this.fields[field].set(node, { values: [text], language, fit, rank });
    else if (fit < FOREIGN || language === best?.language) best?.values.push(text);
  }

  /** SKOS-XL and others put a text in a node of its own. */
  offerNode(node: number, property: string, holder: number): void {
    const text = this.fields.content.get(holder) ?? this.fields.label.get(holder);
    if (text && this.isText(property)) this.offer(node, property, { value: text.values[0], language: text.language });
  }

  /** The labels and longer texts by name, and how many terms have a label in other languages only. */
  collect(names: readonly string[], isWanted: (node: number) => boolean) {
    const [labels, texts] = [new Map<string, string>(), new Map<string, string>()];
    const { fields } = this;
    let foreign = 0;
    for (const node of new Set([...fields.label.keys(), ...fields.synonym.keys(), ...fields.definition.keys()])) {
      if (!isWanted(node)) continue;
      const name = names[node];
      const worded = WORDED.exec(name)?.[0].slice(1);
      let label = fields.label.get(node);
      if (label && label.fit >= ENGLISH) foreign++;
      // Words in an IRI are most often English, and so closer to what was asked for.
      if (label?.fit === FOREIGN && worded) label = undefined;
      if (label) labels.set(name, label.values[0]);
      const [synonyms = [], [definition] = []] = [fields.synonym.get(node), fields.definition.get(node)].map((text) =>
        text?.fit !== FOREIGN || text.language === label?.language ? text?.values : undefined,
      );
      if (!synonyms.length && !definition) continue;
      const words = worded?.replace(/_|(?<=[a-z])(?=[A-Z])/g, " ");
      texts.set(name, termText(label?.values[0] ?? words ?? "", synonyms, definition));
    }
    return { labels, texts, foreign };
  }

  synonymsOf(node: number): string[] {
    const text = this.fields.synonym.get(node);
    return text && (text.fit < FOREIGN || text.language === this.fields.label.get(node)?.language) ? text.values : [];
  }

  private fitOf(tag: string): number {
    if (tag === this.language) return ASKED;
    if (!tag || tag === "mul") return UNTAGGED;
    const primary = tag.split("-")[0];
    if (primary === this.language.split("-")[0]) return VARIANT;
    return primary === "en" ? ENGLISH : FOREIGN;
  }
}
