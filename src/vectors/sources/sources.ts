// The table of vector sources. A new one is a file that makes an `Encoder` or a `ReadWords`, and an entry here.
import type { Run } from "../../engine/run.js";
import type { Source } from "../../platform/source.js";
import { isFolder } from "../paths.js";
import { loadBuiltin } from "./builtin/index.js";
import { functionEncoder, heldVectors, isHeld } from "./held.js";
import type { EmbedFunction, Encoder, HeldVectors, ReadWords, SourceOptions, VectorSource } from "./source.js";

type Open<T> = (source: VectorSource, options: SourceOptions, run: Run) => Promise<T>;

/** It has either a list of `words`, in which terms are looked up, or an `encoder` of texts. */
export interface SourceKind {
  matches(source: VectorSource): boolean;
  /** What a recipe calls a source that goes by a name, and is no path or URL. */
  named?: "builtin" | "hub";
  words?: Open<ReadWords>;
  encoder?: Open<Encoder>;
}

const hasPrefix = (prefix: string) => (source: VectorSource) => typeof source === "string" && source.startsWith(prefix);

const openModel: Open<Encoder> = async (source, options, run) =>
  (await import("./transformer/encoder.js")).openTransformer(source as string | URL, options, run);

/** The first that matches counts. */
const SOURCES: SourceKind[] = [
  { matches: (source) => source === "builtin", named: "builtin", words: async () => loadBuiltin },
  { matches: hasPrefix("hf:"), named: "hub", encoder: openModel },
  { matches: isFolder, encoder: openModel },
  { matches: (source) => typeof source === "function", encoder: async (f) => functionEncoder(f as EmbedFunction) },
  { matches: isHeld, words: async (source) => heldVectors(source as HeldVectors) },
  {
    matches: () => true,
    words: async (source, options, run) => (await import("./file.js")).openVectorFile(source as Source, options, run),
  },
];

export function kindOf(source: VectorSource): SourceKind {
  return SOURCES.find(({ matches }) => matches(source)) as SourceKind;
}
