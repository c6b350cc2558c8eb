// Antonov and Buscaldi 2023: Tables 2 to 6, Figures 1 and 2, and section 4.2.3. The constants are the paper's figures.
import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readPairs } from "../../src/pairs/read.js";
import { HOME } from "../inputs.js";
import type { Answer } from "../runners.js";
import { beside, printTable, relvec, type Settings } from "./run.js";

/** Accuracy, macro precision and F1 with the mean of the two vectors, then with their concatenation. */
const PUBLISHED: Record<string, number[]> = {
  Word2Vec: [0.792, 0.6549, 0.6, 0.8629, 0.7876, 0.717],
  FastText: [0.797, 0.6937, 0.5988, 0.8686, 0.7817, 0.7044],
  GloVe: [0.791, 0.7008, 0.6038, 0.8516, 0.7478, 0.7003],
  Numberbatch: [0.7945, 0.6865, 0.6078, 0.8717, 0.7769, 0.7224],
  BERT: [0.8348, 0.7312, 0.6493, 0.9013, 0.802, 0.7504],
  "Sentence-BERT": [0.8481, 0.7377, 0.6589, 0.9297, 0.7984, 0.7477],
};

const NETWORKS = [
  { depth: 5, activation: "sigmoid", accuracy: 0.9216 },
  { depth: 5, activation: "relu", accuracy: 0.9255 },
  { depth: 8, activation: "sigmoid", accuracy: 0.9188 },
  { depth: 10, activation: "sigmoid", accuracy: 0.9204 },
];

/** Precision and recall of the five merged relations of AI-KG. */
const MERGED: Record<string, number[]> = {
  evaluatedBy: [0.798, 0.847],
  hypernym: [0.296, 0.576],
  includedBy: [0.408, 0.637],
  predictedBy: [0.823, 0.859],
  usedBy: [0.944, 0.801],
};

/** The ten commonest verbs of the graph that stands in for AI-KG, in five groups by meaning. Model-labelled. */
const VERB_GROUPS: Record<string, string[]> = {
  hypernym: ["is"],
  uses: ["uses"],
  helps: ["supports", "improves"],
  makes: ["produces", "provides", "proposes"],
  "goes with": ["conjunction", "includes", "represents"],
};

type Options = Record<string, unknown>;

function writeMapping(path: string, entries: string[][]): string {
  writeFileSync(path, entries.map((entry) => `${entry.join("\t")}\n`).join(""));
  return path;
}

/** The six embeddings, with a stand-in for each that was not given and has one. */
function embeddings({ data, out, vectors = {} }: Settings): Record<string, string> {
  const unknown = Object.keys(vectors).find((name) => !PUBLISHED[name]);
  if (unknown) throw new Error(`--vectors names ${unknown}; the names are ${Object.keys(PUBLISHED).join(", ")}.`);
  const Word2Vec = vectors.Word2Vec ?? join(out, "wikipedia.bin");
  if (!vectors.Word2Vec && !existsSync(Word2Vec)) {
    const corpus = readdirSync(join(data, "corpus")).map((file) => join(data, "corpus", file));
    relvec("word2vec", corpus.sort(), { dimensions: 300, output: Word2Vec });
  }
  const transformers = existsSync(join(import.meta.dirname, "../../node_modules/@huggingface/transformers")) && {
    BERT: "hf:Xenova/bert-base-uncased",
    "Sentence-BERT": "hf:Xenova/all-MiniLM-L6-v2",
  };
  return { Word2Vec, GloVe: join(HOME, "english.bin"), ...transformers, ...vectors };
}

function logisticTables(wordnet: string[], protocol: Options, sources: Record<string, string>): void {
  // As in the paper, each embedding is scored on the rows that it covers.
  const results = Object.entries(PUBLISHED).map(([name, published]) => {
    const options = { ...protocol, vectors: sources[name], model: "logistic", features: "mean,concat" };
    return { name, published, result: sources[name] ? relvec("compare", wordnet, options) : undefined };
  });
  for (const [i, title] of ["Table 2. Logistic regression on the mean", "Table 3. On the concatenation"].entries()) {
    printTable(
      title,
      ["Embedding", "Rows covered", "Accuracy", "Macro precision", "Harmonic F1"],
      results.map(({ name, published, result }) => [
        name,
        result ? `${((100 * result.pairs.used) / result.pairs.read).toFixed(0)}%` : "–",
        ...["accuracy", "macroPrecision", "harmonicF1"].map((score, j) =>
          beside(result?.rows[i][score], published[3 * i + j]),
        ),
      ]),
    );
  }
}

function hypernymTables(wordnet: string[], options: Options): void {
  const { dimensions, retrained, scores } = relvec("explain", wordnet, { ...options, relation: "_hypernym", top: 10 });
  const top: Answer[] = dimensions.slice(0, 10);
  printTable(
    "Table 4. The ten weightiest dimensions for hypernymy",
    ["Rank", ...top.map(({ rank }) => rank)],
    [
      ["Term", ...top.map(({ side }) => side)],
      ["Dimension", ...top.map(({ dimension }) => dimension)],
      ["Weight", ...top.map(({ weight }) => weight.toFixed(2))],
    ],
  );
  printTable(
    "Section 4.1.2. Hypernymy against the rest",
    ["Model", "Accuracy"],
    [
      ["The ten dimensions", beside(retrained[0].accuracy, 0.7227)],
      ["All dimensions", beside(retrained.at(-1).accuracy, 0.8343)],
      ["The majority answer", scores.baselines.majority.accuracy],
    ],
  );
}

/** Trains the paper's four networks. Returns the file of the one that the paper found best. */
function networkTable(wordnet: string[], options: Options, out: string): string {
  const stem = (depth: number, activation: string): string => join(out, `wn18rr-${depth}-${activation}`);
  printTable(
    "Table 5. The perceptron",
    ["Depth", "Activation", "Accuracy"],
    NETWORKS.map(({ depth, activation, accuracy }) => {
      const files = { output: `${stem(depth, activation)}.model`, report: `${stem(depth, activation)}.html` };
      const { scores } = relvec("train", wordnet, { ...options, ...files, model: "mlp", depth, activation });
      return [depth, activation, beside(scores.accuracy, accuracy)];
    }),
  );
  return `${stem(5, "relu")}.model`;
}

function printConfusion(title: string, { relations, confusion }: Answer): void {
  const names: string[] = relations.map(({ relation }: Answer) => relation);
  const cell = (relation: string, predicted: string): number =>
    confusion.find((own: Answer) => own.relation === relation && own.predicted === predicted)?.count ?? 0;
  printTable(
    title,
    ["True, predicted", ...names],
    names.map((name) => [name, ...names.map((other) => cell(name, other))]),
  );
}

/** The graph of science, its ten commonest relations, and the five that they merge into. */
async function scienceGraph({ data, aikg }: Settings): Promise<{ file: string; merged: string[][] }> {
  if (!aikg) {
    const merged = Object.entries(VERB_GROUPS).flatMap(([group, verbs]) => verbs.map((verb) => [verb, group]));
    return { file: join(data, "scientific/semweb-triples.csv"), merged };
  }
  const counts = new Map<string, number>();
  for (const { relation = "" } of await readPairs(aikg)) counts.set(relation, (counts.get(relation) ?? 0) + 1);
  const groupOf = (relation: string): string | undefined =>
    /broader$/.test(relation)
      ? "hypernym"
      : Object.keys(MERGED).find((group) => relation.toLowerCase().endsWith(group.toLowerCase()));
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).map(([relation]) => [relation, groupOf(relation) ?? ""]);
  return { file: aikg, merged: commonest.filter(([, group]) => group).slice(0, 10) };
}

async function scienceTables(settings: Settings, vectors: string, wordnetModel: string): Promise<void> {
  const { out } = settings;
  const { file, merged } = await scienceGraph(settings);
  const options = { vectors, paper: true, testShare: 0.1, keep: merged.map(([relation]) => relation) };
  const logistic = relvec("train", [file], { ...options, model: "logistic" }).scores;
  const ten = relvec("train", [file], { ...options, model: "mlp", report: join(out, "figure-1.html") }).scores;
  const map = writeMapping(join(out, "merged.tsv"), merged);
  const keep = [...new Set(merged.map(([, group]) => group))];
  const five = relvec("train", [file], {
    ...options,
    map,
    keep,
    model: "mlp",
    report: join(out, "figure-2.html"),
  }).scores;
  printTable(
    "Sections 4.2.1 and 4.2.2. The graph of science",
    ["Model", "Accuracy", "Majority answer"],
    [
      ["Logistic, 10 relations", beside(logistic.accuracy, 0.5365), logistic.baselines.majority.accuracy],
      ["Perceptron, 10 relations", beside(ten.accuracy, 0.6197), ten.baselines.majority.accuracy],
      ["Perceptron, 5 relations", beside(five.accuracy, 0.7811), five.baselines.majority.accuracy],
    ],
  );
  printConfusion("Figure 1. The perceptron's confusions among 10 relations", ten);
  printConfusion("Figure 2. Among 5", five);
  printTable(
    "Table 6. The five relations",
    ["Relation", "Precision", "Recall"],
    five.relations.map(({ relation, precision, recall }: Answer) => [
      relation,
      beside(precision, MERGED[relation]?.[0]),
      beside(recall, MERGED[relation]?.[1]),
    ]),
  );

  const hypernyms = merged.filter(([, group]) => group === "hypernym").map(([relation]) => [relation, "_hypernym"]);
  const transfer = { vectors, map: writeMapping(join(out, "hypernym.tsv"), hypernyms), relation: "_hypernym" };
  const { scores } = relvec("evaluate", [wordnetModel, file], transfer);
  const hypernym = scores.relations.find(({ relation }: Answer) => relation === "_hypernym");
  printTable(
    "Section 4.2.3. WordNet's hypernyms in the graph of science",
    ["Score", "Value"],
    [
      ["Accuracy", beside(scores.accuracy, 0.13)],
      ["Accuracy of always answering no", beside(scores.baselines.majority.accuracy, 721_156 / 801_581)],
      ["Precision", hypernym.precision],
      ["Share of hypernyms", beside(hypernym.support / scores.count, 80_425 / 801_581)],
      ["Recall", hypernym.recall],
      ["AUC", scores.auc],
    ],
  );
}

export async function antonov(settings: Settings): Promise<void> {
  const sources = embeddings(settings);
  const [train, test] = ["train", "valid"].map((split) => join(settings.data, `wn18rr/text/${split}.txt`));
  const synsets = new Set(
    [...(await readPairs(train)), ...(await readPairs(test))].flatMap(({ head, tail }) => [head, tail]),
  );
  const lemmas = [...synsets].map((name) => [name, name.replace(/\.\w\.\d+$/, "").replaceAll("_", " ")]);
  const terms = writeMapping(join(settings.out, "lemmas.tsv"), lemmas);
  const protocol = { test, terms, paper: true, drop: "_derivationally_related_form" };
  const vectors = sources.Numberbatch ?? sources.GloVe;

  console.log("## Antonov and Buscaldi 2023\n");
  logisticTables([train], protocol, sources);
  hypernymTables([train], { ...protocol, vectors });
  await scienceTables(settings, vectors, networkTable([train], { ...protocol, vectors }, settings.out));
}
