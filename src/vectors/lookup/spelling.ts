// The other ways in which a source may have written a term.

const SYNSET = /^(.+)\.[nvasr]\.\d\d+$/;
const OLD_SYNSET = /^__(.+)_(?:NN|VB|JJ|RB)_\d+$/;
const CONCEPT = /^(?:https?:\/\/(?:api\.)?conceptnet\.io)?\/c\/([a-z-]+)\/([^/]+)/;
const IRI = /^(?:[A-Za-z][\w+.-]*:|\/)\S+$/;

/** The lemma in the name of a WordNet synset, such as `land_reform.n.01`; any other term as it is. */
export function lemmaOf(term: string): string {
  return (SYNSET.exec(term) ?? OLD_SYNSET.exec(term))?.[1] ?? term;
}

/** The part of a synset's name, an IRI or a prefixed name that is meant for people; any other term as it is. */
export function localName(term: string): string {
  const bare = term.startsWith("<") && term.endsWith(">") ? term.slice(1, -1) : term;
  if (!IRI.test(bare)) return lemmaOf(term);
  const last = CONCEPT.exec(bare)?.[2] ?? bare.split(/[/#:]/).findLast(Boolean) ?? bare;
  try {
    return lemmaOf(decodeURIComponent(last));
  } catch {
    return last;
  }
}

/** The language of a term that states one, as ConceptNet's `/c/de/gift/n` does. */
export function languageOf(term: string): string | undefined {
  return CONCEPT.exec(term)?.[1];
}

/** `landReform` and `XMLParser` as two words each. */
export function splitCamelCase(name: string): string {
  return name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
}

/** What a transformer reads for a term: an identifier's name in words, and any other term as it is. */
export function readable(term: string): string {
  const name = localName(term);
  if (name === term && /\s/.test(term)) return term;
  return (name === lemmaOf(term) ? name : splitCamelCase(name)).replaceAll("_", " ").trim() || term;
}

/** Whether a name is a serial number with at most a short tag, like `Q42` or `GO_0008150`, and so says nothing. */
export function isCode(name: string): boolean {
  return /^(?:[A-Za-z]{0,3}[_:.-]?\d+|[A-Za-z]+[_:.-]?\d{5,}|[\da-f-]{16,})$/.test(name);
}

/** A term as a file from `embed` keeps it, which has one kind of white space. */
export function termKey(term: string): string {
  return term.replace(/[^\S ]|\0/g, " ");
}

const capitalise = (text: string): string => text.replace(/^./u, (first) => first.toUpperCase());

/** Numberbatch leaves articles and a leading "to" out of its English keys. */
function withoutArticles(text: string): string {
  const words = text.split(" ").filter((word) => !/^(?:the|an?)$/.test(word));
  return words.slice(words[0] === "to" ? 1 : 0).join(" ") || text;
}

/** What a source writes in place of a phrase's articles and numbers. A bare number would match all of its length. */
export function abridged(text: string): string[] {
  const lower = text.toLowerCase().replace(/[\s_]+/g, " ");
  // "vitamin a" is not "vitamin".
  const forms = / (?:the|an?)$/.test(lower) ? [text] : [text, withoutArticles(lower)];
  if (/\d\d/.test(text) && /\p{L}/u.test(text) && !isCode(text)) {
    // GoogleNews hides runs of digits, and Numberbatch then hides every digit.
    const runs = text.replace(/\d{2,}/g, (digits) => "#".repeat(digits.length));
    forms.push(runs, ...forms.map((form) => form.replace(/\d/g, "#")));
  }
  return forms.filter((form) => form !== text && form !== lower);
}

/** The text in each letter case, with each separator between its words, nearest to the original first. */
export function* spellings(text: string): Generator<string> {
  yield text;
  const composed = text.trim().normalize();
  const lower = composed.toLowerCase();
  const title = lower.replace(/[^\s_-]+/g, capitalise);
  for (const cased of new Set([composed, lower, capitalise(lower), title, composed.toUpperCase()])) {
    if (cased !== text) yield cased;
    // A dash at either end is a sign or marks an affix.
    const words = cased.split(/(?<=[^\s_-])[\s_-]+(?=[^\s_-])/);
    if (words.length === 1) continue;
    yield cased.replace(/\s+/g, "_");
    for (const separator of "_- ") yield words.join(separator);
  }
}

const IRREGULAR = /* @__PURE__ */ new Map([
  ["children", "child"],
  ["criteria", "criterion"],
  ["feet", "foot"],
  ["geese", "goose"],
  ["men", "man"],
  ["mice", "mouse"],
  ["people", "person"],
  ["phenomena", "phenomenon"],
  ["teeth", "tooth"],
  ["women", "woman"],
]);

/** Words that would become another word, not a singular, without their s. */
const NOT_PLURAL =
  /(?:ss|us|is)$|^(?:alas|always|besides|canvas|does|economics|goods|lens|means|news|physics|politics|series|species)$/;

/** Each ending of a regular plural, with what the singular has instead. */
const ENDINGS: [RegExp, string][] = [
  [/(?<=..[^aeiou])ies$/, "y"],
  [/(?<=ss|x|zz|ch|sh)es$/, ""],
  [/(?<=kni|wi|^li)ves$/, "fe"],
  [/(?<=[aeo]l|ar|ea|oa|ie)ves$/, "f"],
  [/(?<=...)s$/, ""],
  [/(?<=..o|.us)es$/, ""],
  [/(?<=ys|thes|gnos)es$/, "is"],
  [/(?<=[a-z]{4}(?:wo|s|e))men$/, "man"],
];

/** What the singular may be, if the text ends in an English plural. */
export function singulars(text: string): string[] {
  let start = text.length;
  while (start > 0 && (text.charCodeAt(start - 1) | 32) >= 97) start--;
  const [before, word] = [text.slice(0, start), text.slice(start)];
  const irregular = IRREGULAR.get(word.toLowerCase());
  if (irregular) return [before + irregular];
  if (!/(?:s|men)$/.test(word) || NOT_PLURAL.test(word.toLowerCase())) return [];
  return ENDINGS.flatMap(([plural, ending]) => (plural.test(word) ? before + word.replace(plural, ending) : []));
}

/** Whether a word would say nothing of a phrase whose other words are unknown. */
export function isFiller(word: string): boolean {
  return /^(?:.|\d+|an|and|as|at|by|for|from|in|is|of|on|or|the|to|with)$/iu.test(word);
}
