// Reading the user's files into the state, one after another. One that cannot be read changes nothing.

import { Queue } from "../util/queue.js";
import { type Choosing, closeChooser, previewOf, showChooser } from "./chooser.js";
import { ColumnsError } from "./client.js";
import { type Loaded, NO_WORK, type TableFile, type TableKind } from "./inputs.js";
import { type Ask, job } from "./jobs.js";
import { confirm, showNote } from "./notices.js";
import { state, update } from "./state.js";
import { describeWork, isWorkKept, keptFiles, workOn } from "./storage.js";
import { vectorFiles } from "./vector-files.js";

const loads = new Queue();
/** Vector files that could not be used alone, such as a matrix without its words. */
let waiting: File[] = [];

function choosing(kind: TableKind, source: TableFile): Choosing {
  return { kind, source, use: kind === "terms" ? loadTerms : loadPairs };
}

const kindOf = ({ documents }: TableFile): TableKind => (documents ? "glossary" : "pairs");

export async function chooseColumns(key: "pairs" | "terms"): Promise<void> {
  const { source, first } = state.inputs[key] as Loaded;
  const own = { ...choosing(key === "pairs" ? kindOf(source) : key, source), first };
  showChooser(own, await previewOf(own));
}

/** The user gets a choice of columns if the table cannot be read without one, or if relvec guessed among several. */
function loadTable<T extends Loaded>(
  own: Choosing,
  read: (ask: Ask) => Promise<T>,
  take: (loaded: T) => Promise<boolean>,
): Promise<boolean> {
  const orProblem = (error: Error): string | Promise<never> =>
    error instanceof ColumnsError ? error.message : Promise.reject(error);
  return loads.add(async () => {
    const loaded = await job(`Reading ${own.source.file.name}`, (ask) => read(ask).catch(orProblem));
    if (typeof loaded === "string") showChooser({ ...own, problem: loaded }, await previewOf(own));
    if (typeof loaded !== "object" || !(await take(loaded))) return false;
    closeChooser();
    const understood = { ...own, first: loaded.first };
    const preview = loaded.guessed && !own.source.columns ? await previewOf(understood) : undefined;
    if (preview?.rows?.some((row) => row.length > 2)) showChooser(understood, preview);
    return true;
  });
}

function mayReplacePairs(): Promise<boolean> | boolean {
  const work = describeWork(state.inputs);
  const fate = isWorkKept() ? "will be back when you open the same pairs in this browser" : "will be lost";
  const consequences = [
    work && `Your work (${work}) ${fate}.`,
    state.results.train && "The trained model will be lost.",
  ];
  const text = consequences.filter(Boolean).join(" ");
  return !text || confirm(`Close ${state.inputs.pairs?.name}?`, text, "Open the new pairs");
}

/** Resolves to whether they are now the page's pairs. */
export function loadPairs(source: TableFile): Promise<boolean> {
  return loadTable(
    choosing(kindOf(source), source),
    (ask) => ask("loadPairs", state.inputs, source),
    async (pairs) => {
      if (!(await mayReplacePairs())) return false;
      const lesson = pairs.relations > 1 ? "relations" : "clusters";
      update({ pairs, ...NO_WORK, lesson, ...(await workOn(pairs)) });
      return true;
    },
  );
}

export function loadTerms(source: TableFile): Promise<boolean> {
  return loadTable(
    choosing("terms", source),
    (ask) => ask("loadTerms", state.inputs, source),
    async (terms) => {
      update({ terms });
      return true;
    },
  );
}

export function loadVectors(given: File[]): Promise<void> {
  const read = async (ask: Ask): Promise<void> => {
    const files = vectorFiles(given, Object.values(state.inputs.vectors?.files ?? {}), waiting);
    waiting = given;
    update({ vectors: await ask("loadVectors", files) });
    waiting = [];
  };
  return loads.add(() => job(`Reading ${given[0].name}`, read));
}

/** Opens the files that the user last worked on. */
export async function reopenFiles(): Promise<void> {
  const { pairs, terms, vectors = [], lacking = [] } = (await keptFiles()) ?? {};
  if (lacking.length) showNote(`Your work is kept. Choose ${lacking.join(" and ")} again: too large to keep with it.`);
  if (vectors.length) loadVectors(vectors);
  if (terms) loadTerms(terms);
  if (pairs) loadPairs(pairs);
}
