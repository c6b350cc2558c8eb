// The jobs on SemEval's sentences, beside the same network in PyTorch and a TF-IDF baseline.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readPairs } from "../src/pairs/read.js";
import { atLeast, type Job, shareOf, type Trial } from "./job.js";
import { type Answer, cli, peer, SCRATCH } from "./runners.js";

const COPIES = 25;

/** With offsets in place of the marks, which the peers do not read. Every fifth sentence is a test row. */
async function writeFiles(data: string): Promise<Record<"pairs" | "test" | "many", string>> {
  const lines = (await readPairs(join(data, "semeval2010/TRAIN_FILE.TXT"))).map((pair) => {
    const { head, tail, relation, sentence: marked } = pair as typeof pair & { sentence: string };
    const plain = (text: string): string => text.replace(/<\/?e[12]>/g, "");
    const [head_start, tail_start] = ["<e1>", "<e2>"].map((mark) => plain(marked.split(mark)[0]).length);
    return `${JSON.stringify({ head, tail, relation, sentence: plain(marked), head_start, tail_start })}\n`;
  });
  const write = (name: string, text: string): string => {
    const path = join(SCRATCH, `sentences-${name}.jsonl`);
    writeFileSync(path, text);
    return path;
  };
  return {
    pairs: write("train", lines.filter((_, i) => i % 5).join("")),
    test: write("test", lines.filter((_, i) => i % 5 === 0).join("")),
    many: write("many", lines.join("").repeat(COPIES)),
  };
}

async function training(data: string): Promise<Trial> {
  const { pairs, test, many } = await writeFiles(data);
  const vectors = join(SCRATCH, "sentences.bin");
  await cli({ command: "embed", inputs: [many], options: { output: vectors } });
  const baseline = (await peer("tfidf.py", [pairs], { test })).answer.scores.accuracy;
  return {
    task: { command: "train", inputs: [pairs], options: { test } },
    peers: { PyTorch: () => peer("sentence_mlp.py", [pairs], { test, vectors }) },
    check({ scores: { accuracy } }, theirs) {
      const [own, torch, svm] = [accuracy, theirs.scores.accuracy, baseline].map((value) => value.toFixed(3));
      console.error(`  accuracy: ${own}, PyTorch ${torch}, TF-IDF and a linear SVM ${svm}`);
      atLeast("accuracy", accuracy, Math.max(baseline, theirs.scores.accuracy - 0.02));
    },
  };
}

async function predicting(data: string): Promise<Trial> {
  const { pairs, many } = await writeFiles(data);
  const output = join(SCRATCH, "sentences.model");
  await cli({ command: "train", inputs: [pairs], options: { testShare: 0, output } });
  return {
    task: { command: "predict", inputs: [output, many], options: {} },
    peers: { "scikit-learn's TF-IDF": () => peer("tfidf.py", [pairs], { predict: many }) },
    check: ({ rows }) =>
      atLeast(
        "accuracy",
        shareOf<Answer>(rows, (row) => row.predicted === row.relation),
        0.85,
      ),
  };
}

export function sentenceJobs(data: string): Job[] {
  return [
    { name: "train on sentences", input: "SemEval, 6,400 sentences", size: "real", prepare: () => training(data) },
    {
      name: "predict from sentences",
      input: "SemEval, 200,000 sentences",
      size: "real",
      interfaces: ["CLI"],
      prepare: () => predicting(data),
    },
  ];
}
