// From the ranker's order within a query to the probability that an edge is missing. Hidden edges show what missing
// ones look like; the candidates of a search are a mix of missing and false ones (Elkan and Noto 2008).
import type { Query } from "../../generated/assembly/links/index.js";
import { TASK_ROWS } from "../../generated/assembly/links/ranker.js";
import { CALIBRATOR_FEATURES } from "../../generated/assembly/links/tasks.js";
import { indicesWhere, joined, range } from "../../util/arrays.js";
import { Random } from "../../util/random.js";
import type { AskOptions, LinkIndex, PlacedNetwork } from "./kernels.js";
import { findProspects, inOrder, openQuery } from "./queries.js";
import { SETTINGS } from "./settings.js";
import { canHide, effortFor, train } from "./train.js";

/** `sought` are queries whose tails the graph lacks or hides, drawn evenly from its edges in both directions. */
export async function fitCalibrator(
  index: LinkIndex,
  sought: Query[],
  ranking: Pick<AskOptions, "ranker" | "validation">,
  seed: number,
): Promise<{ calibrator: PlacedNetwork; missing: number }> {
  const { engine, graph } = index;
  const top = SETTINGS.searchTop;
  const { heads, roles, least } = findProspects(graph);
  // Few of a search's queries have a good candidate, and the estimate rests on those.
  const drawn = new Random(seed)
    .shuffle(range(heads.length))
    .subarray(0, Math.min(effortFor(index) * SETTINGS.searchedQueries, Math.max(graph.edgeCount, 1500)));
  const open = Array.from(drawn, (i) => openQuery(heads[i], roles[i])).sort(inOrder);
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
      (place) => ranked(place) && tails[place] === queryOf(place).tail && prospects[place] >= least,
    );
    const candidates = indicesWhere(tails.length, (place) => ranked(place) && queryOf(place).tail < 0);

    // How often a hidden edge was drawn, over how often a candidate was.
    const drawing = sought.length / (2 * graph.edgeCount) / (drawn.length / heads.length || 1);
    const lesson = { examples, rows: 1, chosen: joined(hidden, candidates), seed };
    const rated = async (places: Int32Array) => {
      const out = engine.alloc(Float32Array, places.length);
      const tasks = Math.ceil(places.length / TASK_ROWS);
      const order = await engine.put(places);
      await engine.parallel("rate", tasks, index.record, out, calibrator.record, examples, order, places.length);
      return [await engine.put((await engine.read(out)).sort().reverse()), places.length] as const;
    };
    engine.run.towards(1);
    await train(index, calibrator, { ...lesson, sureOdds: drawing / SETTINGS.missing });
    const ratio = await engine.call("estimateMissing", ...(await rated(hidden)), ...(await rated(candidates)));
    const missing = Math.min(Math.max(ratio * drawing, SETTINGS.fewestMissing), SETTINGS.missing);
    if (missing < SETTINGS.missing) await train(index, calibrator, { ...lesson, sureOdds: drawing / missing });
    return { calibrator, missing };
  });
}
