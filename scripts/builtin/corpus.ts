// The text that the built-in vectors are trained on: WordNet's lemmas and glosses, and none of its pointers.
import type { Synset } from "./wordnet.js";

function wordsOf(text: string): string[] {
  return (
    text
      .toLowerCase()
      .replace(/'s\b/g, "")
      .match(/[a-z0-9]+/g) ?? []
  );
}

/** Words that occur twice, and lemmas that are one ordinary word. Names that occur once would not fit in the file. */
function vocabularyOf(synsets: Pick<Synset, "lemmas" | "gloss">[]): Set<string> {
  const [seen, kept] = [new Set<string>(), new Set<string>()];
  for (const { lemmas, gloss } of synsets) {
    for (const word of wordsOf(`${lemmas.join(" ")} ${gloss}`)) (seen.has(word) ? kept : seen).add(word);
    for (const lemma of lemmas) if (/^[a-z]+$/.test(lemma)) kept.add(lemma);
  }
  return kept;
}

/** One line for each synset. Its lemmas stand on both sides of the definition, to be near all of it and the examples. */
export function corpusOf(synsets: Pick<Synset, "lemmas" | "gloss">[]): string[] {
  const vocabulary = vocabularyOf(synsets);
  return synsets.map(({ lemmas, gloss }) => {
    const [definition, ...examples] = gloss.split('"');
    const words = wordsOf([...lemmas, definition, ...lemmas, ...examples].join(" "));
    return words.filter((word) => vocabulary.has(word)).join(" ");
  });
}
