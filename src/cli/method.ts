// The options that `cluster` and `similar` share.
import { type Command, Option } from "commander";
import type { MethodOptions, PairOptions } from "../methods/clustering/method.js";
import { MEASURES } from "../methods/upgma/measures.js";
import { addSeed, type CommonFlags } from "./options.js";
import { addPairsOptions, type PairsFlags } from "./pairs.js";
import type { Session } from "./session.js";
import { addVectorOptions, type VectorFlags, vectorOptions } from "./vectors.js";

export interface MethodFlags extends CommonFlags, PairsFlags, VectorFlags, MethodOptions {}

export function addMethodOptions(command: Command): Command {
  const measure = new Option("--measure <name>", "a similarity from Gábor et al., in place of relvec's own method");
  command
    .addOption(measure.choices(MEASURES))
    .option("--paper", "the paper's method exactly: raw vectors, and in-out-add or, without output vectors, add");
  return addSeed(addPairsOptions(addVectorOptions(command)));
}

export async function methodOptions(session: Session, flags: MethodFlags): Promise<PairOptions> {
  return { ...session.options, ...(await vectorOptions(flags)), measure: flags.measure, seed: flags.seed };
}

export function methodName({ method, paper }: { method: string; paper: boolean }): string {
  return method === "default" ? "the default method" : `${method} on ${paper ? "raw" : "centred"} vectors`;
}
