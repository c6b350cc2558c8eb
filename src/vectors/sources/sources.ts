// The table of vector sources. A new one is a file that makes an `Encoder` or a `ReadWords`, and an entry here.
import type { Run } from "../../engine/run.js";
import type { Source } from "../../platform/source.js";
import { NO_VECTORS } from "../lookup/coverage.js";
import { isFolder } from "../paths.js";
import { openVectorFile } from "./file.js";
import { functionEncoder, heldVectors, isHeld } from "./held.js";
import type {
  EmbedFunction,
  Encoder,
  HeldVectors,
  ReadWords,
  Reference,
  SourceOptions,
  VectorSource,
} from "./source.js";

type Open<T> = (source: VectorSource, options: SourceOptions, run: Run) => Promise<T>;

/** It has either a list of `words`, in which terms are looked up, or an `encoder` of texts. */
export interface SourceKind {
  matches(source: VectorSource): boolean;
  /** What a recipe calls a source that goes by a name, and is no path or URL. */
  named?: Reference["kind"];
  words?: Open<ReadWords>;
  encoder?: Open<Encoder>;
}

const textOf = (source: VectorSource): string =>
  typeof source === "string" || source instanceof URL ? `${source}` : "";
const hasPrefix = (prefix: string) => (source: VectorSource) => textOf(source).startsWith(prefix);

const openModel: Open<Encoder> = async (source, options, run) =>
  (await import("./model/model.js")).openModel(source as string | URL, options, run);

const openService: Open<Encoder> = async (source) => (await import("./service.js")).openService(source as string);

const NOTHING: Encoder = { name: NO_VECTORS, dimensions: 1, encode: async () => {} };

/** The first that matches counts. */
const SOURCES: SourceKind[] = [
  {
    matches: (source) => source === "builtin",
    named: "builtin",
    words: async () => (await import("./builtin/index.js")).loadBuiltin,
  },
  { matches: (source) => source === "none", named: "none", encoder: async () => NOTHING },
  { matches: hasPrefix("openai:"), named: "service", encoder: openService },
  { matches: hasPrefix("hf:"), named: "hub", encoder: openModel },
  { matches: (source) => isFolder(source) || /\.safetensors$/.test(textOf(source)), encoder: openModel },
  { matches: (source) => typeof source === "function", encoder: async (f) => functionEncoder(f as EmbedFunction) },
  { matches: isHeld, words: async (source) => heldVectors(source as HeldVectors) },
  { matches: () => true, words: (source, options, run) => openVectorFile(source as Source, options, run) },
];

export function kindOf(source: VectorSource): SourceKind {
  return SOURCES.find(({ matches }) => matches(source)) as SourceKind;
}
