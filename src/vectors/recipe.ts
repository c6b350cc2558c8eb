import { builtin } from "../platform/runtime.js";
import { nameOf, type Source } from "../platform/source.js";
import { RelvecError } from "../util/errors.js";
import { quote } from "../util/text.js";
import { localPath } from "./paths.js";
import type { Reference, VectorSource } from "./sources/source.js";
import { kindOf } from "./sources/sources.js";

/** How terms became vectors, as plain JSON for a model to keep. Paths are relative to the working folder. */
export interface Recipe {
  vectors: Reference[];
  contextVectors?: Reference;
  vectorWords?: Reference;
  vectorWordsColumns?: string | string[];
  dimensions: number;
  /** The papers' look-up. */
  strict: boolean;
  language: string;
  ignoreCount?: boolean;
  /** All of `terms`, so that a model needs no second file. It can be large: keep it out of summaries. */
  terms?: [term: string, text: string][];
  /** Its longer texts. */
  texts?: [term: string, text: string][];
}

export function usesNoVectors({ vectors }: Recipe): boolean {
  return vectors.every(({ kind }) => kind === "none");
}

function relative(from: string, to: string): string {
  const paths = builtin?.("node:path");
  return paths ? paths.relative(from, to).replaceAll(paths.sep, "/") || "." : to;
}

export function referenceTo(source: VectorSource): Reference {
  const kind = kindOf(source).named;
  if (kind) return { kind, name: source as string };
  const path = localPath(source);
  if (path) return { kind: "path", name: relative(".", path) };
  const named = typeof source === "string" || source instanceof URL;
  return { kind: "given", name: named ? nameOf(source as Source) : "vectors that a program supplied" };
}

/** A URL or a service is not followed: it may need a key, and a model file is no reason to call a server. */
export function sourceOf({ kind, name }: Reference): string {
  const { named } = kindOf(name);
  if (kind === "service") {
    throw new RelvecError(
      `The model was made with ${quote(name)}. It calls no service unless you name that again with \`vectors\`.`,
    );
  }
  if (kind === named) return name;
  const path = named || localPath(name) !== name ? `./${name}` : name;
  if (kind === "path" && builtin?.("node:fs").existsSync(path)) return path;
  const problem = kind === "path" && builtin ? ", which is no longer there" : "";
  throw new RelvecError(`The model was made with ${name}${problem}. Give it those vectors with \`vectors\`.`);
}

/** The recipe with paths that were relative to the folder `from` made relative to the folder `to`. */
export function rebaseRecipe(recipe: Recipe, from: string, to: string): Recipe {
  const move = (reference: Reference): Reference => {
    if (reference.kind !== "path" || !builtin) return reference;
    // On Windows, even asking whether such a path exists sends the user's credentials to the host that it names.
    if (/^[\\/]{2}/.test(reference.name)) return { ...reference, kind: "given" };
    return { ...reference, name: relative(to, builtin("node:path").resolve(from, reference.name)) };
  };
  const { vectors, contextVectors, vectorWords } = recipe;
  return {
    ...recipe,
    vectors: vectors.map(move),
    contextVectors: contextVectors && move(contextVectors),
    vectorWords: vectorWords && move(vectorWords),
  };
}
