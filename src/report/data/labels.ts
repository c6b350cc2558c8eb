// An identifier such as Q42 tells a reader nothing, so the views show its label.
import { filesOf } from "../../pairs/origin.js";
import type { Pair } from "../../pairs/pair.js";
import { isCode, localName } from "../../vectors/lookup/spelling.js";

export type Labels = ReadonlyMap<string, string>;

/** A label may be a whole definition. */
const LONGEST = 48;

/** The labels of the pairs' RDF file, and those of the `terms` option's texts that stand for serial numbers. */
export function labelsOf(pairs: readonly Pair[], terms?: Labels): Labels {
  const named = [...(terms ?? [])].filter(([term]) => isCode(localName(term)));
  return new Map([...(filesOf(pairs)?.labels ?? []), ...named]);
}

/** A serial number stays beside its label, since two terms can have the same one. */
export function labelled(term: string, labels: Labels | undefined): string {
  const label = labels?.get(term);
  if (!label) return term;
  const name = localName(term);
  const short = label.length > LONGEST ? `${label.slice(0, LONGEST).trimEnd()}…` : label;
  return isCode(name) ? `${short} (${name})` : short;
}
