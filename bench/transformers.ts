// Checks transformer vectors against Python's, and times both. It needs @huggingface/transformers, and a Python with
// sentence-transformers, which PYTHON names. With --static, it needs only a Python with model2vec.
//   node --import tsx bench/transformers.ts [--vectors SOURCE --peer MODEL [--plain | --static]] [--texts N] [--threads N]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readSynsets } from "../scripts/builtin/wordnet.js";
import { Random } from "../src/util/random.js";
import { loadVectors } from "../src/vectors/load.js";

const LEAST_COSINE = 0.9999;

const { values: flags } = parseArgs({
  options: {
    vectors: { type: "string", default: "hf:Xenova/all-MiniLM-L6-v2" },
    peer: { type: "string", default: "sentence-transformers/all-MiniLM-L6-v2" },
    plain: { type: "boolean", default: false },
    static: { type: "boolean", default: false },
    texts: { type: "string", default: "3000" },
    threads: { type: "string", default: String(availableParallelism()) },
  },
});

const random = new Random(1);
const synsets = readSynsets();
const draw = () => synsets[Math.floor(random.unit() * synsets.length)];
const name = (synset = draw()) => synset.lemmas[0].replaceAll("_", " ");
const gloss = (synset = draw()) => `${name(synset)}, ${synset.gloss}`;
const many = (n: number, make: () => string) => Array.from({ length: n }, () => make());
const odd = [
  ...[
    "naïve café",
    "Straße",
    "İstanbul",
    "ΟΔΟΣ",
    "Москва",
    "東京タワー",
    "서울",
    "القاهرة",
    "मुंबई",
    "กรุงเทพ",
    "🌿 herb",
  ],
  ...[
    "C++",
    "H₂O",
    "3.14",
    "1,000,000",
    "don't",
    "it’s",
    "e-mail",
    "U.S.A.",
    "iPhone 15",
    "ＡＢＣ",
    "a\u00a0b",
    "x",
    "?",
  ],
  ...["[MASK] token", "cafe\u0301", "soft\u00adhyphen", "z".repeat(120), "NEW YORK"],
];
const jobs: Record<string, string[]> = {
  varied: [...odd, many(60, gloss).join(" "), ...many(120, name), ...many(50, gloss)],
  names: many(Number(flags.texts), name),
  glosses: many(Number(flags.texts) / 3, gloss),
};

/** Where relvec finds no vector, Python gives zeros. */
function cosine(a: Float32Array | undefined, b: Float32Array): number {
  if (!a) return Number(!b.some(Boolean));
  const dot = (x: Float32Array, y: Float32Array) => x.reduce((sum, value, i) => sum + value * y[i], 0);
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

const folder = mkdtempSync(join(tmpdir(), "relvec-transformers-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const [list, pairs, terms, ours, theirs] = ["a.json", "b.tsv", "c.tsv", "d.bin", "e.f32"].map((f) => join(folder, f));
const output = (command: string, args: string[]) =>
  JSON.parse(execFileSync(command, args, { encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] }));

// The first job also downloads the models, and so is not timed.
for (const [job, drawn] of Object.entries(jobs)) {
  const texts = [...new Set(drawn)];
  if (!texts.length) continue;
  writeFileSync(list, JSON.stringify(texts));
  writeFileSync(pairs, `head\ttail\n${texts.map((_, i) => `t${i}\tt0\n`).join("")}`);
  writeFileSync(terms, texts.map((text, i) => `t${i}\t${text}\n`).join(""));
  const threads = ["--threads", flags.threads];
  const script = [
    join(import.meta.dirname, `peers/embed${flags.static ? "_static" : ""}.py`),
    ...(flags.plain ? ["--plain"] : []),
  ];
  const peer = output(process.env.PYTHON ?? "python3", [...script, flags.peer, list, theirs, ...threads]);
  const command = [join(import.meta.dirname, "../dist/cli.js"), "embed", pairs, "--terms", terms, "-o", ours];
  const start = performance.now();
  output(process.execPath, [...command, "--vectors", flags.vectors, "--no-cache", "--json", ...threads]);
  const seconds = (performance.now() - start) / 1000;

  const vectors = await loadVectors(ours);
  const { dimensions } = vectors;
  const expected = new Float32Array(new Uint8Array(readFileSync(theirs)).buffer);
  const cosines = texts.map((_, i) =>
    cosine(vectors.get(`t${i}`), expected.subarray(i * dimensions, (i + 1) * dimensions)),
  );
  const least = cosines.reduce((a, b) => Math.min(a, b));
  const times = `; relvec ${seconds.toFixed(2)} s, Python ${peer.seconds.toFixed(2)} s, ${(peer.seconds / seconds).toFixed(2)}×`;
  console.log(`${job}: ${texts.length} texts, least cosine ${least.toFixed(8)}${job === "varied" ? "" : times}`);
  for (const [i, value] of cosines.entries()) {
    if (value >= LEAST_COSINE) continue;
    console.log(`  ${value} for ${JSON.stringify(texts[i].slice(0, 60))}`);
    process.exitCode = 1;
  }
}
