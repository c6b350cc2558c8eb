// What the names in a header say about its columns.
import { column, isNumber } from "./cells.js";

/** The positions of a table's columns. A table with no relation has −1. */
export interface Roles {
  head: number;
  tail: number;
  relation: number;
  /** Whether the names are words that could well be a pair, such as `left` and `right`. */
  doubtful?: boolean;
}

/** The headers of tools whose other columns may have any name: the head, the relation and the tail. */
const KNOWN_HEADERS = [
  // neo4j-admin import
  [/:START_ID(\(.*\))?$/i, /:TYPE$/i, /:END_ID(\(.*\))?$/i],
  // Neo4j's APOC export
  [/^_start$/, /^_type$/, /^_end$/],
];

/** The usual names of the head and the tail, the surest first. */
const TERM_NAMES = (
  "head tail,subject object,subj obj,sub obj,s o,h t,source target,src dst,src tgt,source destination,from to," +
  "start end,left right,first second,hyponym hypernym,child parent,part whole,word relatum,concept relatum," +
  "term hypernym,word hypernym,cause effect,narrower broader,xname yname,x y"
)
  .split(",")
  .map((names) => names.split(" "));
/** Names after these often mean something else, as `source` does beside `word1` and `word2`. */
const SUREST = 6;
const RELATION_NAMES = (
  "relation relationship predicate rel pred p r relationtype relationshiptype reltype edgetype property edge " +
  "metaedge verb interaction typer label class type category gold"
).split(" ");
/** Names from this one on are of a relation only where nothing else is. */
const VAGUE = RELATION_NAMES.indexOf("label");
/** Words that leave a name's meaning as it is: `head_entity`, `Relation name`. */
const FILLER = /^(entity|term|word|node|concept|name|text|label|id|uri|iri)$/;

/** A header without its letter case, spaces and punctuation. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

function find(names: string[], wanted: string): number {
  const exact = names.indexOf(wanted);
  if (exact >= 0 || wanted.length < 3) return exact;
  const near = names.filter((name) => name.startsWith(wanted) && FILLER.test(name.slice(wanted.length)));
  return names.indexOf(near.find((name) => !/(id|ri)$/.test(name)) ?? near[0]);
}

/** `word1` and `word2`, `Entity A` and `Entity B`. */
function numberedTerms(names: string[]): number[] | undefined {
  for (const [head, name] of names.entries()) {
    const match = /^(e|w|arg|ent|entity|word|term|node|concept|item|text|phrase|noun|lemma|name)([1a])$/.exec(name);
    const tail = match ? names.indexOf(match[1] + (match[2] === "1" ? "2" : "b")) : -1;
    if (tail >= 0) return [head, tail];
  }
  return undefined;
}

/** Whether the values could be relations: not none, not scores such as `p` or `r`, and not Gephi's kind of edge. */
function holdsRelations(cells: string[]): boolean {
  const isScore =
    cells.every(isNumber) && cells.some((cell) => /[.,]\d*[1-9]/.test(cell)) && 2 * new Set(cells).size > cells.length;
  return !isScore && !cells.every((cell) => /^(un)?directed$/i.test(cell));
}

/**
 * The column with one of the usual names of a relation, leaving out those that are `taken`; −1 if there is none. With
 * the `rows` under the header, one that holds relations goes before one that does not.
 */
export function relationByName(header: string[], taken: number[] = [], rows: string[][] = []): number {
  const names = header.map((name, i) => (taken.includes(i) ? "" : plainName(name)));
  const named = RELATION_NAMES.map((name) => find(names, name));
  // Beside `subject` and `object`, as in KGX, `relation` is a second name for the `predicate`.
  const predicate = header.some((name) => plainName(name) === "subject") ? names.indexOf("predicate") : -1;
  const [sure, vague] = [[predicate, ...named.slice(0, VAGUE)], named.slice(VAGUE)].map((some) =>
    some.filter((i) => i >= 0),
  );
  const repeats = (i: number): boolean => new Set(column(rows, i)).size < column(rows, i).length;
  const candidates = [...sure, ...vague.filter(repeats), ...vague];
  return (
    candidates.find((i) => holdsRelations(column(rows, i))) ?? candidates.find((i) => !column(rows, i).length) ?? -1
  );
}

/** What the usual names in a header say, if they say enough. */
export function rolesByName(header: string[], rows: string[][] = []): Roles | undefined {
  for (const patterns of KNOWN_HEADERS) {
    const [head, relation, tail] = patterns.map((pattern) => header.findIndex((name) => pattern.test(name)));
    if (head >= 0 && tail >= 0)
      return { head, tail, relation: relation < 0 ? relationByName(header, [head, tail], rows) : relation };
  }
  const names = header.map(plainName);
  const named = TERM_NAMES.map((pair) => pair.map((name) => find(names, name)));
  const whole = (at?: number[]): boolean => Boolean(at && !at.includes(-1));
  const sure = [...named.slice(0, SUREST), numberedTerms(names)].find(whole);
  const terms = sure ?? named.find(whole);
  if (terms) {
    const relation = relationByName(header, terms, rows);
    return { head: terms[0], tail: terms[1], relation, doubtful: !sure && relation < 0 };
  }

  const relation = relationByName(header);
  if (relation < 0 || !/^(rel|predicate|label|typer)/.test(names[relation])) return undefined;
  const others = [...names.keys()].filter((i) => i !== relation && !/^(|id|index|unnamed0)$/.test(names[i]));
  return others.length === 2 ? { head: others[0], tail: others[1], relation, doubtful: true } : undefined;
}

/** The columns that have the names which pandas, R, Spark and others give by default: `0 1 2`, `V1 V2`, `_c0 _c1`. */
export function unnamedColumns(header: string[], least = 2): number[] | undefined {
  const numbers = header.map((name) => /^(?:|col|column|c|v|x|f|field|var)(\d+)$/.exec(plainName(name))?.[1]);
  const found = [...header.keys()].filter((i) => numbers[i]);
  const from = Number(numbers[found[0]]);
  return found.length >= least && from <= 1 && found.every((at, i) => Number(numbers[at]) === from + i)
    ? found
    : undefined;
}

const wordsOf = (name: string): string[] =>
  name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")
    .toLowerCase()
    .match(/\p{L}+/gu) ?? [];

/** Whether a name is one of the usual ones, or has a word that is common in headers and rare in terms. */
export function soundsLikeHeader(name: string): boolean {
  const common = /^(ids?|name|label|term|word|entity|concept|node|item|source|target|uri|iri)$/;
  const usual = [...TERM_NAMES.flat(), ...RELATION_NAMES].filter((each) => each.length > 1);
  return usual.includes(plainName(name)) || wordsOf(name).some((word) => common.test(word));
}

/** The columns of a table of terms. */
export interface TermColumns {
  key: number;
  /** −1 where there is only a definition. */
  label: number;
  definitions: number[];
  synonyms: number[];
  doubtful?: boolean;
}

const KEY_NAMES =
  "id iri uri curie qid key identifier code term entity node word token cluster relation predicate from old source".split(
    " ",
  );
const LABEL_NAMES = "name label preflabel preferredlabel title text value term word entity relation".split(" ");
const DEFINITION_NAMES = "definition description def gloss abstract".split(" ");
const SYNONYM_NAMES =
  "synonym synonyms exactsynonym alias aliases altlabel altlabels abbreviation acronym variants".split(" ");
const OLD_NAMES = "from old source cluster relation predicate label".split(" ");
const NEW_NAMES = "new to target".split(" ");

/** The columns with these names, then those whose names end in them, as `node_id` does. */
function columnsNamed(header: string[], wanted: string[], end = -1): number[] {
  // In Neo4j's headers a type follows the colon, and `:LABEL` is the node's class.
  const bare = header.map((name) => (/:ID\b/.test(name) ? "id" : name.replace(/:(LABEL|string|int|long)\b.*/, "")));
  const spellings = [bare.map(plainName), bare.map((name) => wordsOf(name).at(end))];
  return spellings.flatMap((names) => wanted.map((name) => names.indexOf(name))).filter((i) => i >= 0);
}

export const keyByName = (header: string[]): number => columnsNamed(header, KEY_NAMES)[0] ?? -1;
export const labelByName = (header: string[]): number => columnsNamed(header, LABEL_NAMES)[0] ?? -1;
export const synonymsByName = (header: string[]): number[] =>
  [...header.keys()].filter((i) => columnsNamed([header[i]], SYNONYM_NAMES).length);

/** What the usual names in the header of a table of terms, or of new names, say. */
export function termColumns(header: string[]): TermColumns | undefined {
  const keys = columnsNamed(header, KEY_NAMES);
  // pandas leaves the name of its index empty.
  if (header[0] === "") keys.push(0);
  const definitions = columnsNamed(header, DEFINITION_NAMES).slice(0, 1);
  const synonyms = synonymsByName(header);
  const choices = [
    [columnsNamed(header, OLD_NAMES, 0), columnsNamed(header, NEW_NAMES, 0)],
    [keys, columnsNamed(header, LABEL_NAMES).filter((i) => !synonyms.includes(i))],
    [[...keys, ...columnsNamed(header, LABEL_NAMES)], definitions.map(() => -1)],
  ];
  for (const [first, second] of choices) {
    for (const key of first) {
      const label = second.find((i) => i !== key);
      if (label === undefined) continue;
      const doubtful = [key, label].some((i) => i >= 0 && wordsOf(header[i]).length !== 1);
      return { key, label, definitions, synonyms, doubtful };
    }
  }
  const keyed = header.length === 2 && /^(id|iri|uri|relation|predicate|cluster)$/.test(plainName(header[0]));
  return keyed ? { key: 0, label: 1, definitions, synonyms } : undefined;
}

/** The field of a pair that each column fills. Other columns keep their names, unless those are taken or `reserved`. */
export function fieldNames(header: string[], roles: Roles, reserved: readonly string[] = []): string[] {
  const ours = new Set(["head", "tail", "relation", ...reserved]);
  const [given, used] = [new Set(header), new Set(ours)];
  return header.map((name, i) => {
    if (i === roles.head) return "head";
    if (i === roles.tail) return "tail";
    if (i === roles.relation) return "relation";
    let field = ours.has(name) ? `input_${name}` : name || `column${i + 1}`;
    while (used.has(field) || (field !== name && given.has(field))) field += `_${i + 1}`;
    used.add(field);
    return field;
  });
}
