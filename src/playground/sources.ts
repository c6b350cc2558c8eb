// The boxes that take pairs, documents and vectors.

import { byId, fill, h } from "../report/views/dom.js";
import { term, warningList } from "../report/views/parts.js";
import { count } from "../util/text.js";
import { onDrop, onFiles } from "./drop.js";
import { chooseColumns, loadPairs, loadTerms, loadVectors } from "./loading.js";
import { dismissNotices, showError } from "./notices.js";
import { state, update, watchInput } from "./state.js";
import { looksLikeVectors } from "./vector-files.js";

/** Of several files, the glossary is the one that is no prose, or that says so in its name. */
const GLOSSARY = /glossar|terms|vocab|\.([ct]sv|xlsx|obo|owl|ttl|nt|rdf|json|parquet)(\.gz)?$/i;

/** Returns the way to describe what a box holds. With no name, the box says again what it takes. */
function describer(id: string): (name?: string, facts?: string[]) => void {
  const blank = [...byId(id).childNodes];
  return (name, facts = []) =>
    fill(byId(id), name ? [h("strong", {}, term(name)), h("span", {}, facts.join(", "))] : blank);
}

/** A button that opens and closes a part of its box. */
function disclose(id: string): void {
  byId(`${id}-open`).onclick = () => {
    byId(id).hidden = !byId(id).hidden;
    byId(id).querySelector<HTMLElement>("textarea, button")?.focus();
  };
  watchInput("pairs", () => {
    byId(id).hidden = true;
  });
}

/** Returns the way to give it files. It starts when it has both documents and a glossary. */
function setUpDocuments(): (files: File[]) => void {
  const given: { documents?: File[]; glossary?: File } = {};
  const take = (more: typeof given): void => {
    const { documents, glossary } = Object.assign(given, more);
    const names = documents?.map(({ name }) => name) ?? [];
    byId("documents").hidden = false;
    if (documents)
      byId("documents-state").textContent = names.length > 3 ? count(names.length, "file") : names.join(", ");
    if (glossary) byId("glossary-state").textContent = glossary.name;
    if (documents && glossary) loadPairs({ file: glossary, documents });
  };
  disclose("documents");
  onFiles("documents-choose", (documents) => take({ documents }));
  onFiles("glossary-choose", ([glossary]) => take({ glossary }));
  return (files) => {
    const isAwaited = files.length === 1 && given.documents && !given.glossary;
    const [glossary, another] = files.filter(({ name }) => isAwaited || GLOSSARY.test(name));
    if (another) return showError("Give one file of pairs at a time, or some documents with one glossary.");
    const documents = files.filter((file) => file !== glossary);
    take({ ...(glossary && { glossary }), ...(documents.length && { documents }) });
  };
}

/** Returns the way to give it files. */
function setUpPairs(): (files: File[]) => void {
  const describe = describer("pairs-state");
  const takeDocuments = setUpDocuments();
  const take = (files: File[]): void => {
    const areDocuments = files.length > 1 || !byId("documents").hidden || /\.(md|markdown)$/i.test(files[0].name);
    if (areDocuments) takeDocuments(files);
    else loadPairs({ file: files[0] });
  };
  const takeText = (text: string): void => {
    dismissNotices();
    loadPairs({ file: new File([text], "pasted text") });
  };

  onFiles("pairs-choose", ([file]) => loadPairs({ file }));
  disclose("paste");
  byId("paste-use").onclick = () => takeText(byId<HTMLTextAreaElement>("paste-text").value);
  byId("pairs-columns").onclick = () => chooseColumns("pairs");
  addEventListener("paste", ({ target, clipboardData }) => {
    // Once there are pairs, a stray paste must not replace the work on them.
    if (state.inputs.pairs || (target as Element).matches("input, textarea")) return;
    const text = clipboardData?.getData("text/plain");
    if (text) takeText(text);
  });
  watchInput("pairs", (pairs) => {
    describe(pairs?.name, pairs?.facts);
    fill(byId("pairs-warnings"), warningList(pairs?.warnings ?? []));
    byId("pairs-columns").hidden = !pairs;
    byId("pairs-download").hidden = !pairs?.source.documents;
  });
  return take;
}

function setUpVectors(): void {
  const describe = describer("vectors-state");
  onFiles("vectors-choose", loadVectors);
  onFiles("terms-choose", ([file]) => loadTerms({ file }));
  byId("builtin").onclick = () => update({ vectors: undefined });
  byId("terms-clear").onclick = () => update({ terms: undefined });
  byId("terms-columns").onclick = () => chooseColumns("terms");
  watchInput("vectors", (loaded) => {
    byId("builtin").hidden = !loaded;
    if (!loaded) return describe();
    const { vectors, contextVectors, vectorWords } = loaded.files;
    const others = [
      contextVectors && `with the output vectors of ${contextVectors.name}`,
      vectorWords && `with the words of ${vectorWords.name}`,
    ];
    describe(vectors.name, [count(loaded.dimensions, "dimension"), ...others.filter((fact) => fact !== undefined)]);
  });
  watchInput("terms", (terms) => {
    fill(byId("terms-clear"), terms && term(`${terms.name}: ${terms.facts}`));
    fill(byId("terms-warnings"), warningList(terms?.warnings ?? []));
    byId("terms-clear").hidden = byId("terms-columns").hidden = !terms;
  });
}

export function setUpSources(): void {
  const takePairs = setUpPairs();
  setUpVectors();
  onDrop([byId("pairs"), byId("vectors")], (files, box) => {
    const areVectors = box ? box.id === "vectors" : files.some(looksLikeVectors);
    (areVectors ? loadVectors : takePairs)(files);
  });
}
