// The OBO flat file format, 1.2 and 1.4. Ids stay as they are written.
import { quote } from "../../util/text.js";
import { IS_A, OBO, OBO_IN_OWL, OWL, RDF, RDFS } from "../graph/iris.js";
import { graphReader } from "../graph/pairs.js";
import { Form, type TripleStore } from "../graph/store.js";
import type { Axiom } from "../origin.js";
import { lineError, linesOf, readBlocks } from "../text.js";

interface Clause {
  tag: string;
  value: string;
  line: number;
}

/** The tags whose value is an id, and the relation of each. */
const LINKS = new Map([
  ["is_a", IS_A],
  ["instance_of", `${RDF}type`],
  ["equivalent_to", `${OWL}equivalentClass`],
  ["disjoint_from", `${OWL}disjointWith`],
  ["inverse_of", `${OWL}inverseOf`],
  ["domain", `${RDFS}domain`],
  ["range", `${RDFS}range`],
]);
/** The tags whose value is a literal, and the property of each. */
const LITERALS = new Map([
  ["name", `${RDFS}label`],
  ["comment", `${RDFS}comment`],
  ["is_obsolete", `${OWL}deprecated`],
  ["def", `${OBO}IAO_0000115`],
  ...["", "exact_", "narrow_", "broad_", "related_"].map((scope) => [`${scope}synonym`, `${OBO_IN_OWL}hasSynonym`]),
] as [string, string][]);
const AXIOMS = new Map<string, Axiom[0]>([
  ["is_symmetric", "inverse"],
  ["is_transitive", "transitive"],
]);
/** Qualifiers with which a relationship does not say that every such thing has one. */
const NOT_EXISTENTIAL = /\b(gci_relation|gci_filler|all_only="?true|(min|max)?cardinality="?0)/i;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", W: " " };

const unescaped = (text: string): string => text.replace(/\\(.)/g, (_, letter) => ESCAPES[letter] ?? letter);

/** A value is a quoted text or else runs up to its `{qualifier=…}` or `! comment`. */
function splitValue(value: string, isQuoted: boolean): [text: string | undefined, rest: string] {
  // With escapes masked, no pattern has to step over them.
  const masked = value.replace(/\\./g, "__");
  if (isQuoted && masked.startsWith('"')) {
    const end = masked.indexOf('"', 1);
    return [end < 0 ? undefined : unescaped(value.slice(1, end)), ""];
  }
  const end = masked.search(/(^|\s|(?<=\d))!|\{\s*[^\s{}=]+\s*=|$/);
  return [unescaped(value.slice(0, end).trim()), /^\{[^}]*/.exec(value.slice(end))?.[0] ?? ""];
}

function addStanza(store: TripleStore, name: string, [header, ...clauses]: Clause[]): void {
  const ids = clauses.filter(({ tag }) => tag === "id");
  if (ids.length > 1) throw lineError(name, ids[1].line, `gives a second id. Put [${header.tag}] above it`);
  const [id] = splitValue(ids[0]?.value ?? "", false);
  if (!id) throw lineError(name, header.line, `starts a [${header.tag}] that has no id`);
  const isRelation = header.tag === "Typedef";
  for (const { tag, value, line } of clauses) {
    const [text, qualifiers] = splitValue(value, /^def$|synonym$/.test(tag));
    if (text === undefined) throw lineError(name, line, `has no closing quote after "${tag}:"`);
    const property = LITERALS.get(tag);
    if (property) {
      store.literal(id, property, { value: text }, line);
      continue;
    }
    const words = text.split(/\s+/).filter(Boolean);
    if (tag === "is_metadata_tag" && text === "true") store.link(id, `${RDF}type`, `${OWL}AnnotationProperty`, line);
    else if (AXIOMS.has(tag) && text === "true") store.axioms.push([AXIOMS.get(tag) as Axiom[0], id, id]);
    else if (tag === "xref" && isRelation && /^(RO|BFO):\d+$/.test(words[0]) && !id.includes(":")) {
      store.iris.set(id, OBO + words[0].replace(":", "_"));
    } else if (tag === "property_value" && words.length === 2 && !text.includes('"')) {
      store.link(id, words[0], words[1], line, header.tag === "Instance" ? Form.asserted : Form.annotation);
    } else if (tag === "property_value") store.skipped.literals++;
    else if (LINKS.has(tag) || tag === "relationship" || tag === "intersection_of") {
      if (tag === "is_a" && isRelation) words.unshift(`${RDFS}subPropertyOf`);
      else if (LINKS.has(tag)) words.unshift(LINKS.get(tag) as string);
      else if (tag === "intersection_of" && words.length === 1) words.unshift(IS_A);
      if (words.length !== 2) {
        const wanted = LINKS.has(tag) ? "one id" : "a relation and an id";
        throw lineError(name, line, `needs ${wanted} after "${tag}:", and has ${quote(text)}`);
      }
      let form: Form = tag === "intersection_of" ? Form.definition : Form.asserted;
      if (tag === "relationship" && header.tag === "Term") form = Form.restriction;
      if (isRelation && (tag === "equivalent_to" || !LINKS.has(tag))) form = Form.annotation;
      const isOptional = /maxCardinality/.test(qualifiers) && !/minCardinality/.test(qualifiers);
      if (isOptional || NOT_EXISTENTIAL.test(qualifiers)) store.skipped.expressions++;
      else store.link(id, words[0], words[1], line, form);
    }
  }
}

/** Section 5.9 of the format's specification. */
function addIris({ names, iris }: TripleStore, header: Clause[]): void {
  const values = (wanted: string) => header.filter(({ tag }) => tag === wanted).map(({ value }) => value.split(/\s+/));
  for (const [prefix, start] of values("idspace")) iris.set(`${prefix}:`, start);
  const ontology = values("ontology")[0]?.[0];
  for (const name of names) {
    const [, prefix] = /^(\w+):(?!\/\/)/.exec(name) ?? [];
    if (prefix && !iris.has(`${prefix}:`)) iris.set(`${prefix}:`, `${OBO}${prefix}_`);
    else if (ontology && /^[^:]+$/.test(name) && !iris.has(name)) iris.set(name, `${OBO}${ontology}#${name}`);
  }
}

export const oboPairs = graphReader(async function* (source, store) {
  const { name } = source;
  const header: Clause[] = [];
  let stanza = header;
  const close = (): void => {
    if (/^(Term|Typedef|Instance)$/.test(stanza[0]?.tag)) addStanza(store, name, stanza);
  };
  for await (const block of readBlocks(source)) {
    for (const [i, raw] of linesOf(block.text).entries()) {
      const [text, line] = [raw.trim(), block.line + i];
      if (!text || /^[!#]/.test(text)) continue;
      const kind = /^\[(\w+)\]\s*(!|$)/.exec(text)?.[1];
      const [start, tag] = /^([^\s:]+)\s*:/.exec(text) ?? [];
      if (kind) {
        close();
        stanza = [{ tag: kind, value: "", line }];
      } else if (start && tag) stanza.push({ tag, value: text.slice(start.length).trim(), line });
      else throw lineError(name, line, `is not valid OBO: expected "tag: value" or [Term], found ${quote(text)}`);
    }
    yield;
  }
  close();
  addIris(store, header);
});
