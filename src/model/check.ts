// A checksum shows that a file is whole. This shows that its parts fit together, so that no kernel reads astray.
import { PRINT } from "../generated/assembly/fingerprint.js";
import { checkArrays, demand, isWithin, WrongPart } from "../methods/check.js";
import { FEATURES, usesGraph } from "../methods/features.js";
import { RelvecError } from "../util/errors.js";
import { quote } from "../util/text.js";
import type { ModelContent } from "./content.js";
import { damaged } from "./file.js";
import { KINDS, type KindCode, trainingTriples } from "./kinds.js";

const isText = (value: unknown): boolean => typeof value === "string";
const areNames = (names: unknown): boolean =>
  Array.isArray(names) && names.every(isText) && new Set(names).size === names.length;
const areEntries = (entries: unknown): boolean =>
  Array.isArray(entries) && entries.every((entry) => Array.isArray(entry) && isText(entry[0]) && isText(entry[1]));

function checkParts(content: ModelContent, { check }: KindCode): void {
  const { fitted, features, relations, terms, prints, withheld, recipe, lookups } = content;
  demand(areNames(relations) && relations.length, "its list of relations");
  demand(areNames(terms), "its list of terms");
  const optional = [content.texts, recipe.terms, recipe.texts].map((entries) => entries ?? []);
  demand([content.labels, content.prefixes, content.map, ...optional].every(areEntries), "a list of names");
  const files = [recipe.contextVectors, recipe.vectorWords].flatMap((file) => file ?? []);
  const named = [...recipe.vectors, ...files].every(({ kind, name }) => isText(kind) && isText(name));
  demand(recipe.vectors.length && named && isText(recipe.language), "its account of its vectors");
  demand(isWithin(recipe.dimensions, 0, Infinity), "its number of dimensions");
  demand(
    [content.context, content.needsBothVectors, recipe.strict].every((flag) => typeof flag === "boolean"),
    "a flag",
  );
  checkArrays({ prints }, { prints: PRINT * terms.length });
  demand(
    withheld === undefined || (withheld instanceof Uint8Array && withheld.length === terms.length),
    "its array withheld",
  );
  if (lookups !== undefined) {
    const { counts, byHead, byTail } = lookups;
    const byTerm = { length: terms.length, least: -1, below: relations.length };
    const rules = { counts: { length: relations.length, below: Infinity }, byHead: byTerm, byTail: byTerm };
    checkArrays({ counts, byHead, byTail }, rules);
  }
  check(fitted, { dimensions: recipe.dimensions, relations: relations.length, terms: terms.length });
  demand(areNames(features) && features.every((feature) => FEATURES.includes(feature)), "its list of features");
  demand(!fitted.forMentions || features.includes("sentence"), "its list of features");
  demand(!usesGraph(features) || trainingTriples(content), "its list of features");
}

/** A file's description as a model. Format 1 had `lookups`, under another name. */
export async function contentOf(description: unknown, name: string): Promise<ModelContent> {
  const kind = (description as ModelContent)?.fitted?.kind;
  // Before the `try`, since a script that fails to load is no fault of the model's.
  const code = isText(kind) && Object.hasOwn(KINDS, kind) ? await KINDS[kind].load() : undefined;
  try {
    const { precedents: lookups, ...rest } = description as ModelContent & { precedents?: ModelContent["lookups"] };
    demand(isText(rest.fitted.kind), "its kind");
    if (!code) throw new RelvecError(`${name} is a model of an unknown kind, ${quote(kind)}. Update relvec.`);
    const content = { ...rest, lookups };
    checkParts(content, code);
    return content;
  } catch (error) {
    if (error instanceof RelvecError) throw error;
    // Any other error comes of reading a part that is not there.
    throw damaged(name, error instanceof WrongPart ? `${error.message} is wrong` : "its description is incomplete");
  }
}
