/** The positions of a table's columns. A table with no relation has −1. */
export interface Roles {
  head: number;
  tail: number;
  relation: number;
  /** Whether the names are words that could well be a pair, such as `left` and `right`. */
  doubtful?: boolean;
}

/** The usual names of the head and the tail, the surest first. */
const TERM_NAMES = (
  "head tail,subject object,subj obj,sub obj,s o,h t,source target,src dst,src tgt,source destination,from to," +
  "start end,left right,first second,hyponym hypernym,child parent,part whole,word relatum,concept relatum," +
  "term hypernym,word hypernym,x y"
)
  .split(",")
  .map((names) => names.split(" "));
/** Names after these often mean something else, as `source` does beside `word1` and `word2`. */
const SUREST = 6;
const RELATION_NAMES = (
  "relation relationship predicate rel pred p r relationtype relationshiptype reltype edgetype property edge " +
  "label class type category gold"
).split(" ");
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

/** The column with one of the usual names of a relation, leaving out those that are `taken`; −1 if there is none. */
export function relationByName(header: string[], taken: number[] = []): number {
  const names = header.map((name, i) => (taken.includes(i) ? "" : plainName(name)));
  return RELATION_NAMES.map((name) => find(names, name)).find((at) => at >= 0) ?? -1;
}

/** What the usual names in a header say, if they say enough. */
export function rolesByName(header: string[]): Roles | undefined {
  const names = header.map(plainName);
  const named = TERM_NAMES.map((pair) => pair.map((name) => find(names, name)));
  const whole = (at?: number[]): boolean => Boolean(at && !at.includes(-1));
  const sure = [...named.slice(0, SUREST), numberedTerms(names)].find(whole);
  const terms = sure ?? named.find(whole);
  if (terms) {
    const relation = relationByName(header, terms);
    return { head: terms[0], tail: terms[1], relation, doubtful: !sure && relation < 0 };
  }

  const relation = relationByName(header);
  if (relation < 0 || !/^(rel|predicate|label)/.test(names[relation])) return undefined;
  const others = [...names.keys()].filter((i) => i !== relation && !/^(|id|index|unnamed0)$/.test(names[i]));
  return others.length === 2 ? { head: others[0], tail: others[1], relation, doubtful: true } : undefined;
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
