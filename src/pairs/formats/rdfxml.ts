// RDF/XML, which is what most .owl and .rdf files hold.
import type { NamedNode, Quad } from "@rdfjs/types";
import type { SaxesParser, SaxesTagNS } from "@rubensworks/saxes";
import { DataFactory } from "rdf-data-factory";
import { type IActiveTag, RdfXmlParser } from "rdfxml-streaming-parser";
import { RelvecError } from "../../util/errors.js";
import { count, quote } from "../../util/text.js";
import { RDF } from "../graph/iris.js";
import { graphReader } from "../graph/pairs.js";
import { addQuad } from "../graph/quads.js";
import type { TripleStore } from "../graph/store.js";
import { lineError, readBlocks } from "../text.js";

const MAX_DEPTH = 1000;
/** Entities may stand for this many characters, and for so many more with each character of the file. */
const [ENTITY_ALLOWANCE, MAX_ENTITY_RATIO] = [1 << 20, 10];
const ENTITY = /<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')/g;
const RDF_ROOT = { uri: RDF, local: "RDF", attributes: {} } as SaxesTagNS;

/** The library's parser without its stream, which would part each quad from its line, and with limits. */
class XmlReader extends RdfXmlParser {
  // biome-ignore lint/complexity/useLiteralKeys: the library gives no other way to lines and to the end of the input
  readonly xml: SaxesParser = this["saxParser"];
  private depth = 0;
  private text = "";
  private expanded = 0;

  constructor(
    private readonly name: string,
    private readonly store: TripleStore,
  ) {
    // Published files have IRIs with spaces and repeated ids, which harm nothing here.
    super({ validateUri: false, allowDuplicateRdfIds: true, dataFactory: new DataFactory({ blankNodePrefix: "#" }) });
    this.xml.on("error", (error) => {
      throw error;
    });
  }

  /** Parses some text, or with `null` the file's end. */
  parse(text: string | null): void {
    const { xml, name } = this;
    // The parser forgets its place at the end, and every file ends in a line feed.
    const lastLine = xml.line - 1;
    try {
      xml.write(text);
    } catch (error) {
      if (error instanceof RelvecError) throw error;
      const cause = (error as Error).message.replace(/\.$/, "").slice(0, 120);
      throw lineError(name, text === null ? lastLine : xml.line, `is not valid RDF/XML: ${cause}`);
    }
  }

  override push(quad: Quad): boolean {
    addQuad(this.store, quad, this.xml.line);
    return true;
  }

  /** As in Turtle, a whole IRI stays as it is written, and so does a relative one with no base. */
  override valueToUri(value: string, tag: IActiveTag): NamedNode {
    return tag.baseIRI && !/^https?:/.test(value) ? super.valueToUri(value, tag) : this.uriToNamedNode(value);
  }

  protected override onTag(tag: SaxesTagNS): void {
    if (++this.depth > MAX_DEPTH) this.refuse(`is nested deeper than the limit of ${count(MAX_DEPTH)} elements`);
    if (this.depth === 1) {
      for (const [prefix, iri] of Object.entries(tag.ns)) {
        this.store.prefixes.set(prefix, iri);
        // The library would copy these declarations into every element.
        delete tag.attributes[`xmlns:${prefix}`];
      }
      const isRdf = [tag, ...Object.values(tag.attributes)].some(({ uri }) => uri === RDF);
      if (!isRdf) this.refuse(`starts with ${quote(tag.name)} in place of rdf:RDF, so it is XML but not RDF`);
      // A file of one node may leave out rdf:RDF, and the library then passes over the node's name.
      if (tag.local !== "RDF") super.onTag(RDF_ROOT);
    }
    this.text = "";
    super.onTag(tag);
  }

  /** A comment or a CDATA section splits a text, and the library would keep the last part. */
  protected override onText(text: string): void {
    this.text += text;
  }

  protected override onCloseTag(): void {
    this.depth--;
    super.onText(this.text);
    this.text = "";
    super.onCloseTag();
  }

  /** Entities abbreviate namespaces, and may use each other. External ones stay undefined. */
  protected override onDoctype(doctype: string): void {
    const { ENTITIES } = this.xml;
    for (const [, name, double, single] of doctype.replace(/<!--.*?(-->|$)/gs, "").matchAll(ENTITY)) {
      if (name in ENTITIES) continue;
      const get = (): string => this.expand(double ?? single);
      Object.defineProperty(ENTITIES, name, { get });
    }
  }

  private expand(value: string): string {
    this.expanded += value.length;
    if (this.expanded > ENTITY_ALLOWANCE + MAX_ENTITY_RATIO * this.xml.position || ++this.depth > MAX_DEPTH) {
      this.refuse(`has entities that expand past the limit of ${MAX_ENTITY_RATIO} times the file's size`);
    }
    const text = value.replace(/&(#?)([^&;\s]+);/g, (_, numeric, name) => {
      if (numeric) return String.fromCodePoint(Number(`0${name}`));
      return this.xml.ENTITIES[name] ?? this.refuse(`uses the entity ${quote(name)}, which the file does not define`);
    });
    this.depth--;
    return text;
  }

  private refuse(problem: string): never {
    throw lineError(this.name, this.xml.line, problem);
  }
}

export const rdfXmlPairs = graphReader(async function* (source, store) {
  const reader = new XmlReader(source.name, store);
  for await (const { text } of readBlocks(source, true)) yield reader.parse(text);
  reader.parse(null);
});
