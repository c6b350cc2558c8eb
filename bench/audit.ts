// How well `audit` and `plausibility` find false triples in public graphs, through the public API.
// node --import tsx bench/audit.ts --data DIR [--seed N] [--split test|valid] [--threads N] [--vectors SOURCE] [NAME…]
// DIR holds graphs/codex-s/, ontologies/{pato-base.obo,uat-5.1.rdf}.gz and wn18rr/text/train.txt.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { type AuditResult, audit, type Pair, readPairs, train } from "../src/index.js";
import { areaUnderCurve } from "../src/metrics/classes.js";
import { tripleKey, withFields } from "../src/pairs/origin.js";
import { Random } from "../src/util/random.js";
import { HOME } from "./inputs.js";
import { markdownTable } from "./table.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    data: { type: "string" },
    seed: { type: "string", default: "1" },
    split: { type: "string", default: "test" },
    threads: { type: "string" },
    vectors: { type: "string" },
  },
});
const { data } = values;
if (!data) throw new Error("Name the folder of data sets with --data.");
const seed = Number(values.seed);
const common = { threads: values.threads ? Number(values.threads) : undefined, vectors: values.vectors };

type Figure = [what: string, value: number | undefined];

const triples = (path: string) => readPairs(join(data, path), { columns: "head,relation,tail" });
const codex = (part: string) => triples(`graphs/codex-s/${part}.txt.gz`);
const pato = () => readPairs(join(data, "ontologies/pato-base.obo.gz"));
const among = (pairs: Pair[]) => {
  const keys = new Set(pairs.map(tripleKey));
  return (pair: Pair): boolean => keys.has(tripleKey(pair));
};

function auc({ rows }: AuditResult, wrong: Pair[]): number | undefined {
  const isWrong = among(wrong);
  return areaUnderCurve(
    Float32Array.from(rows, ({ suspicion = 0.5 }) => suspicion),
    (row) => isWrong(rows[row]),
  );
}

function scoreCandidates(result: AuditResult, wrong: Pair[]): Figure[] {
  const { rows, threshold } = result;
  const accepted = rows.filter(({ suspicion = 1 }) => suspicion <= (threshold?.suspicion ?? 0));
  const right = accepted.length - accepted.filter(among(wrong)).length;
  return [
    ["AUC", auc(result, wrong)],
    ["precision at the threshold for 0.9", right / accepted.length],
    ["recall at that threshold", right / (rows.length - wrong.length)],
  ];
}

/** Draws wrong parents. None is above or below the head already. */
function hierarchy(edges: Pair[], random: Random) {
  const parents = (term: string) => edges.filter(({ head }) => head === term).map(({ tail }) => tail);
  const children = (term: string) => edges.filter(({ tail }) => tail === term).map(({ head }) => head);
  const isUnder = (term: string, other: string): boolean =>
    term === other || parents(term).some((parent) => isUnder(parent, other));
  const draw = (edge: Pair, tails: string[]): Pair[] => {
    const tail = random.shuffle(tails).find((other) => !isUnder(edge.head, other) && !isUnder(other, edge.head));
    return tail ? [withFields(edge, { tail })] : [];
  };
  return {
    nearMiss: (edge: Pair) => draw(edge, [...parents(edge.tail).flatMap(children), ...children(edge.tail)]),
    anyParent: (edge: Pair) =>
      draw(
        edge,
        edges.map(({ tail }) => tail),
      ),
  };
}

/** A tenth of PATO's `is_a` edges, each with one of its tail's siblings and children. */
async function patoNearMisses() {
  const [all, random] = [await pato(), new Random(seed)];
  const edges = all.filter(({ relation }) => relation === "is_a");
  const { nearMiss } = hierarchy(edges, random);
  const drawn = random.shuffle([...edges]).slice(0, edges.length / 10);
  const both = drawn.flatMap((edge) => nearMiss(edge).map((miss) => [edge, miss]));
  const [held, misses] = [0, 1].map((side) => both.map((pairs) => pairs[side]));
  return { graph: all.filter((edge) => !held.includes(edge)), held, misses };
}

/** Audits WN18RR with a twentieth of its triples spoiled. */
async function spoiled(
  reasons: string[],
  spoil: (pair: Pair, other: Pair, relation: string) => Pair,
): Promise<Figure[]> {
  const pairs = await triples("wn18rr/text/train.txt");
  const random = new Random(seed);
  const relations = [...new Set(pairs.map((pair) => String(pair.relation)))];
  const isStated = among(pairs);
  const wrong: Pair[] = [];
  for (const i of random.shuffle([...pairs.keys()])) {
    const others = relations.filter((relation) => relation !== pairs[i].relation);
    const pair = spoil(pairs[i], pairs[random.below(pairs.length)], others[random.below(others.length)]);
    // A triple that the graph states, such as the reverse of a symmetric one, is not wrong.
    if (isStated(pair)) continue;
    pairs[i] = pair;
    if (wrong.push(pair) >= pairs.length / 20) break;
  }
  const { rows, suspects } = await audit(pairs, { ...common, vectors: common.vectors ?? join(HOME, "english.bin") });
  const isWrong = among(wrong);
  const caught = rows.slice(0, suspects).filter(isWrong);
  return [
    ["found in the worst 5%", rows.slice(0, wrong.length).filter(isWrong).length / wrong.length],
    ["spoiled, of the suspects", caught.length / suspects],
    [
      "of those, with the right reason",
      caught.filter(({ reason = "" }) => reasons.includes(reason)).length / caught.length,
    ],
  ];
}

async function candidates(reviewed?: Pair[]): Promise<Figure[]> {
  const wrong = await codex(`${values.split}_negatives`);
  const proposed = [...(await codex(values.split)), ...wrong];
  return scoreCandidates(await audit(await codex("train"), { ...common, candidates: proposed, reviewed }), wrong);
}

const CHECKS: Record<string, () => Promise<Figure[]>> = {
  candidates,

  async reviewed() {
    const decide = async (part: string, decision: string) => (await codex(part)).map((pair) => ({ ...pair, decision }));
    return candidates([...(await decide("valid", "yes")), ...(await decide("valid_negatives", "no"))]);
  },

  async added() {
    const wrong = await codex(`${values.split}_negatives`);
    const result = await audit([...(await codex("train")), ...wrong], common);
    const suspects = result.rows.slice(0, result.suspects);
    return [
      ["AUC", auc(result, wrong)],
      ["suspects", suspects.length],
      ["false, of the suspects", suspects.filter(among(wrong)).length / suspects.length],
    ];
  },

  async pato() {
    const { graph, held, misses } = await patoNearMisses();
    return scoreCandidates(await audit(graph, { ...common, candidates: [...held, ...misses] }), misses);
  },

  async plausibility() {
    const { graph, held, misses } = await patoNearMisses();
    const { model } = await train(graph, { ...common, testShare: 0 });
    const scores = Float32Array.from(await model.predict([...held, ...misses]), ({ plausibility = 0 }) => plausibility);
    const passing = (some: Float32Array): number => some.filter((score) => score > 0.9).length / some.length;
    return [
      ["AUC", areaUnderCurve(scores, (row) => row < held.length)],
      ["true pairs above 0.9", passing(scores.subarray(0, held.length))],
      ["near misses above 0.9", passing(scores.subarray(held.length))],
    ];
  },

  async thesaurus() {
    const [all, random] = [await readPairs(join(data, "ontologies/uat-5.1.rdf.gz")), new Random(seed)];
    const edges = all.filter(({ relation }) => relation?.endsWith("#broader"));
    const turned = (edge: Pair): Pair =>
      withFields(edge, { head: edge.tail, relation: edge.relation?.replace("#broader", "#narrower"), tail: edge.head });
    const replaced = random.shuffle([...edges]).slice(0, 40);
    const wrong = replaced.flatMap(hierarchy(edges, random).anyParent);
    const isReplaced = among([...replaced, ...replaced.map(turned)]);
    const both = [...all.filter((edge) => !isReplaced(edge)), ...wrong, ...wrong.map(turned)];
    const isUpward = ({ relation }: Pair): boolean => !relation?.endsWith("#narrower");
    const figures: Figure[] = [];
    for (const [how, graph] of Object.entries({ "both ways": both, "one way": both.filter(isUpward) })) {
      const rows = (await audit(graph, common)).rows.filter(isUpward);
      figures.push([
        `stated ${how}: wrong parents in the 40 worst edges`,
        rows.slice(0, 40).filter(among(wrong)).length,
      ]);
    }
    return figures;
  },

  async stability() {
    const [all, random] = [await pato(), new Random(seed)];
    const fewer = all.toSpliced(random.below(all.length), 1);
    const [before, after] = [await audit(fewer, common), await audit(all, common)].map(({ rows }) => rows);
    return [
      [
        "of the worst 100, those that stay when one edge is added",
        after.slice(0, 100).filter(among(before.slice(0, 100))).length,
      ],
    ];
  },

  flipped: () => spoiled(["another relation"], (pair, _, relation) => ({ ...pair, relation })),
  reversed: () => spoiled(["wrong way round", "cycle"], (pair) => ({ ...pair, head: pair.tail, tail: pair.head })),
  swapped: () => spoiled(["unrelated terms", "near miss"], (pair, { tail }) => ({ ...pair, tail })),
};

const rows: string[][] = [];
for (const name of positionals.length ? positionals : Object.keys(CHECKS)) {
  if (!Object.hasOwn(CHECKS, name)) throw new Error(`${name} is not one of ${Object.keys(CHECKS).join(", ")}.`);
  console.error(`Measuring ${name}`);
  for (const [what, value = Number.NaN] of await CHECKS[name]()) {
    rows.push([name, what, Number.isInteger(value) ? String(value) : value.toFixed(3)]);
  }
}
process.stdout.write(markdownTable(["Job", "Figure", "Value"], rows));
