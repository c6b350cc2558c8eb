// Keeps the user's names, labels and decisions in the browser, with the files that they were last made on.

import { clear, createStore, delMany, get, keys, set } from "idb-keyval";
import { byId } from "../report/views/dom.js";
import { count } from "../util/text.js";
import { type Inputs, type LoadedPairs, NO_WORK, type TableFile, type Work } from "./inputs.js";
import { confirm } from "./notices.js";
import { state, update, watch } from "./state.js";

export interface KeptFiles {
  pairs?: TableFile;
  terms?: TableFile;
  vectors?: File[];
  /** The names of those that were too large to keep. */
  lacking: string[];
}

const FILES = "files";
const MOST_BYTES = 64 << 20;
const WORK = Object.keys(NO_WORK) as (keyof Work)[];
const MADE = ["names", "labels", "decisions"] as const;

const store = createStore("relvec-playground", "work");
/** Tells other tabs with the same pairs, which would otherwise write over this one's work. */
const channel = new BroadcastChannel("relvec-playground");
/** What the store has, as far as this page knows. */
let saved: Inputs | undefined;
let filesSaved: Inputs | undefined;
let failed = false;

/** "2 names, 30 labels", or nothing. */
export function describeWork({ names, labels, decisions }: Work): string {
  const sizes = { name: names.filter(({ name }) => name).length, label: labels.length, decision: decisions.length };
  return Object.entries(sizes)
    .flatMap(([noun, size]) => (size ? count(size, noun) : []))
    .join(", ");
}

export const isWorkKept = (): boolean => !failed;

/** A browser may refuse a page any storage. */
async function read<T>(key: string): Promise<T | undefined> {
  try {
    return await get<T>(key, store);
  } catch {
    return undefined;
  }
}

export const workOn = ({ fingerprint }: LoadedPairs): Promise<Work | undefined> => read(fingerprint);
export const keptFiles = (): Promise<KeptFiles | undefined> => read(FILES);

function filesOf({ pairs, terms, vectors }: Inputs): KeptFiles {
  const lacking: string[] = [];
  const fits = (files: File[], name = ""): boolean => {
    const isSmall = files.reduce((sum, { size }) => sum + size, 0) <= MOST_BYTES;
    if (!isSmall) lacking.push(name);
    return isSmall;
  };
  const [ofPairs, ofTerms] = [pairs, terms].map((table) =>
    table && fits([table.source.file, ...(table.source.documents ?? [])], table.name) ? table.source : undefined,
  );
  const ofVectors: File[] = Object.values(vectors?.files ?? {});
  return { pairs: ofPairs, terms: ofTerms, vectors: fits(ofVectors, ofVectors[0]?.name) ? ofVectors : [], lacking };
}

/** Nothing is stored of pairs on which the user has done no work. */
async function save(inputs: Inputs, fingerprint: string, isEdited: boolean): Promise<void> {
  const work = Object.fromEntries(WORK.map((key) => [key, inputs[key]]));
  if (isEdited) channel.postMessage({ fingerprint, work });
  if (!describeWork(inputs)) {
    filesSaved = undefined;
    return isEdited ? delMany([fingerprint, FILES], store) : undefined;
  }
  const isSame = (["pairs", "terms", "vectors"] as const).every((key) => inputs[key] === filesSaved?.[key]);
  filesSaved = inputs;
  await Promise.all([set(fingerprint, work, store), isSame || set(FILES, filesOf(inputs), store)]);
}

async function showKept(): Promise<void> {
  const isEmpty = failed || !(await keys(store).catch(() => [])).length;
  const work = describeWork(state.inputs);
  const kept = work ? `This browser keeps your work: ${work}.` : "This browser keeps your work on earlier pairs.";
  byId("kept-text").textContent = failed
    ? `This browser cannot keep your work (${work}). Download it before you leave.`
    : kept;
  byId("kept").hidden = failed ? !work : isEmpty;
  byId("forget").hidden = failed;
}

const dropWork = (): void => update({ names: [], labels: [], decisions: [] });

async function forget(): Promise<void> {
  const consequence = "All names, labels and decisions go, with the copies of your files. Downloads stay.";
  if (!(await confirm("Forget your work in this browser?", consequence, "Forget it"))) return;
  await clear(store);
  channel.postMessage({});
  dropWork();
}

export function setUpStorage(): void {
  byId("forget").onclick = forget;
  channel.onmessage = ({ data: { fingerprint, work } }) => {
    if (!fingerprint) dropWork();
    if (!work || fingerprint !== state.inputs.pairs?.fingerprint) return;
    const { names, labels, decisions } = work as Work;
    saved = undefined;
    update({ names, labels, decisions });
  };
  watch(async () => {
    const { inputs } = state;
    if (inputs === saved) return;
    const isEdited = saved?.pairs === inputs.pairs && MADE.some((key) => saved?.[key] !== inputs[key]);
    saved = inputs;
    try {
      if (inputs.pairs) await save(inputs, inputs.pairs.fingerprint, isEdited);
      failed = false;
    } catch {
      failed = true;
    }
    showKept();
  });
}
