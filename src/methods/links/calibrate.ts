// From the ranker's order within a query to the probability that an edge is missing. Hidden edges show what missing
// ones look like; the candidates of a search are a mix of missing and false ones (Elkan and Noto 2008).
import type { Query } from "../../generated/assembly/links/index.js";
import { TASK_ROWS } from "../../generated/assembly/links/ranker.js";
import { CALIBRATOR_FEATURES } from "../../generated/assembly/links/tasks.js";
import { indicesWhere, joined } from "../../util/arrays.js";
import { Random } from "../../util/random.js";
import type { AskOptions, LinkIndex, PlacedNetwork } from "./kernels.js";
import { findProspects, inOrder, openQuery, type Prospects } from "./queries.js";
import { SETTINGS } from "./settings.js";
import { canHide, effortFor, train } from "./train.js";

/**
 * `count` queries at even steps through the prospects, each as likely as its chance: few of the others have a good
 * candidate, and the estimate rests on those that do. `draws` is how often a query with a chance of 1 is drawn.
 */
function drawQueries({ heads, roles, chances }: Prospects, count: number, seed: number) {
  const step = chances.reduce((sum, chance) => sum + chance + 0.5, 0) / count;
  const open: Query[] = [];
  let next = step * new Random(seed).unit();
  for (const [i, chance] of chances.entries()) {
    for (next -= chance + 0.5; next < 0; next += step) open.push(openQuery(heads[i], roles[i]));
  }
  return { open: open.sort(inOrder), draws: 100 / (step || 1) };
}

/** `sought` are queries whose tails the graph lacks or hides, drawn evenly from its edges in both directions. */
export async function fitCalibrator(
  index: LinkIndex,
  sought: Query[],
  ranking: Pick<AskOptions, "ranker" | "validation">,
  seed: number,
): Promise<{ calibrator: PlacedNetwork; missing: number }> {
  const { engine, graph } = index;
  const top = SETTINGS.searchTop;
  const all = findProspects(graph);
  const count = Math.min(effortFor(index) * SETTINGS.searchedQueries, Math.max(graph.edgeCount, 1500));
  const { open, draws } = drawQueries(all, count, seed);
  const queries = [...sought.filter((query) => canHide(index, query)).sort(inOrder), ...open];
  const calibrator = await index.putNetwork("calibrator");
  return engine.scope(async () => {
    const bytes = await engine.call("exampleBytes", 1, CALIBRATOR_FEATURES);
    const examples = engine.alloc(Uint8Array, queries.length * top * bytes);
    engine.run.towards(0.8);
    const { tails, scores, prospects } = await index.ask(queries, { ...ranking, top, examples });
    const queryOf = (place: number): Query => queries[Math.floor(place / top)];
    // The other half of a stated edge scores above zero, and has a probability of its own.
    const ranked = (place: number): boolean =>
      tails[place] >= 0 && scores[place] <= 0 && scores[place] > SETTINGS.leastScore;
    // An edge that no search would come upon says nothing of the candidates that it does.
    const hidden = indicesWhere(
      tails.length,
      (place) => ranked(place) && tails[place] === queryOf(place).tail && prospects[place] >= all.least,
    );
    const candidates = indicesWhere(tails.length, (place) => ranked(place) && queryOf(place).tail < 0);

    const sureOdds = sought.length / (2 * graph.edgeCount) / draws / SETTINGS.missing;
    engine.run.towards(1);
    const rate = SETTINGS.calibratorRate * Math.min(1, sought.length / SETTINGS.fewestSought);
    await train(index, calibrator, { examples, rows: 1, chosen: joined(hidden, candidates), seed, sureOdds, rate });

    // A graph cannot lack more edges of any kind than it has candidates of that kind.
    const out = engine.alloc(Float32Array, hidden.length);
    const rated = [calibrator.record, examples, await engine.put(hidden), hidden.length] as const;
    await engine.parallel("rate", Math.ceil(hidden.length / TASK_ROWS), index.record, out, ...rated);
    const ratios = (await engine.read(out)).sort().reverse();
    const highest = ratios[Math.floor(SETTINGS.surestShare * sought.length)] ?? 0;
    const excess = Math.max(1, highest / SETTINGS.mostRatio);
    const missing = Math.max(SETTINGS.missing / excess, SETTINGS.fewestMissing);
    await engine.call("scaleOdds", calibrator.record, missing / SETTINGS.missing);
    return { calibrator, missing };
  });
}
