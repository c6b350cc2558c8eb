// JSON-LD. The library expands each node, and its expanded form is triples almost as it stands.
// The library's main entry would bring an HTTP client with it, so only its expansion is imported.
import ContextResolver from "jsonld/lib/ContextResolver.js";
import contexts from "jsonld/lib/context.js";
import expansion from "jsonld/lib/expand.js";
import { quote } from "../../util/text.js";
import { RDF } from "../graph/iris.js";
import { objectLines } from "../graph/object-lines.js";
import { graphReader } from "../graph/pairs.js";
import type { TripleStore } from "../graph/store.js";
import { readJson } from "../json-text.js";
import { lineError } from "../text.js";

/** A node, a value or a list in expanded form. */
interface Expanded {
  "@id"?: string;
  "@type"?: string[];
  "@value"?: unknown;
  "@language"?: string;
  "@list"?: Expanded[];
  "@reverse"?: Record<string, Expanded[]>;
  "@graph"?: Expanded[];
  "@included"?: Expanded[];
}

/** The one remote context that says so little that it can be known here. */
const SCHEMA_ORG = /^https?:\/\/(www\.)?schema\.org\/?(docs\/jsonldcontext\.json(ld)?)?$/;
const SCHEMA_CONTEXT = { "@vocab": "http://schema.org/", schema: "http://schema.org/", id: "@id", type: "@type" };

async function documentLoader(url: string) {
  if (!SCHEMA_ORG.test(url)) throw new Error("not fetched");
  return { documentUrl: url, document: { "@context": SCHEMA_CONTEXT } };
}

class Walker {
  line = 1;
  private nameless = 0;

  constructor(private readonly store: TripleStore) {}

  addNode(node: Expanded, id = this.nameOf(node)): void {
    const { store, line } = this;
    for (const type of node["@type"] ?? []) store.link(id, `${RDF}type`, type, line);
    for (const [property, values] of Object.entries(node)) {
      if (!property.startsWith("@")) for (const value of values) this.addValue(id, property, value);
    }
    for (const [property, heads] of Object.entries(node["@reverse"] ?? {})) {
      for (const head of heads) {
        const name = this.nameOf(head);
        store.link(name, property, id, line);
        this.addNode(head, name);
      }
    }
    for (const inner of [...(node["@graph"] ?? []), ...(node["@included"] ?? [])]) this.addNode(inner);
  }

  private addValue(id: string, property: string, value: Expanded): void {
    const { store, line } = this;
    if ("@value" in value) {
      const text = typeof value["@value"] === "object" ? "" : String(value["@value"]);
      store.literal(id, property, { value: text, language: value["@language"] }, line);
    } else if (value["@list"]) {
      let [previous, link] = [id, property];
      for (const item of value["@list"]) {
        const cell = this.nameOf({});
        store.link(previous, link, cell, line);
        this.addValue(cell, `${RDF}first`, item);
        [previous, link] = [cell, `${RDF}rest`];
      }
      store.link(previous, link, `${RDF}nil`, line);
    } else {
      const name = this.nameOf(value);
      store.link(id, property, name, line);
      this.addNode(value, name);
    }
  }

  private nameOf(node: Expanded): string {
    return node["@id"] || `_:[${++this.nameless}]`;
  }
}

function problemOf({ message, details }: Error & { details?: { url?: string } }): string {
  if (!details?.url)
    return `is not valid JSON-LD: ${message.replace(/^Invalid JSON-LD syntax; |\.$/g, "").slice(0, 160)}`;
  return `has the remote context ${quote(details.url)}, and relvec fetches none. Put its content in place of its address`;
}

export const jsonLdPairs = graphReader(async function* (source, store, { warn }) {
  const { text, value } = await readJson(source);
  const { "@context": localCtx = {}, "@graph": graph, ...rest } = value as Record<string, unknown>;
  // The nodes of a top-level list are expanded one by one, so that each has its line.
  const isList = Array.isArray(value);
  const isSplit = isList || Array.isArray(graph);
  const nodes = isList ? value : isSplit ? [...(graph as unknown[]), rest] : [value];
  const lines = objectLines(text, isList ? 1 : 2, source.name).get(isList ? "" : "@graph");
  const undefinedKeys = new Set<string>();
  const noteKey = ({ event }: { event: { details: { property: string } } }) =>
    undefinedKeys.add(event.details.property);
  const options = {
    processingMode: "json-ld-1.1",
    base: "",
    documentLoader,
    contextResolver: new ContextResolver({ sharedCache: new Map() }),
    eventHandler: [{ "invalid property": noteKey }],
  };
  const walker = new Walker(store);
  try {
    const initial = contexts.getInitialContext(options);
    const shared = await contexts.process({ activeCtx: initial, localCtx, options });
    for (const [prefix, term] of shared.mappings) if (term?._prefix) store.prefixes.set(prefix, term["@id"]);
    for (const [i, element] of nodes.entries()) {
      walker.line = (isSplit && lines?.[i]) || 1;
      const expanded = await expansion.expand({ activeCtx: isSplit ? shared : initial, element, options });
      for (const node of [expanded ?? []].flat()) walker.addNode(node as Expanded);
      if (i % 256 === 0) yield;
    }
  } catch (error) {
    throw lineError(source.name, walker.line, problemOf(error as Error));
  }
  if (undefinedKeys.size) {
    const keys = [...undefinedKeys].slice(0, 5).map(quote).join(", ");
    warn(`${source.name}: left out keys that its context does not define, such as ${keys}.`);
  }
});
