// A graph in wasm memory, ready for queries.
import type { Block } from "../../engine/block.js";
import type { Engine } from "../../engine/engine.js";
import { Index, Query, Role, RULE_BYTES, WordRelation } from "../../generated/assembly/links/index.js";
import { TASK_QUERIES } from "../../generated/assembly/links/meaning.js";
import { Network } from "../../generated/assembly/links/ranker.js";
import { REASONS, Reason } from "../../generated/assembly/links/reasons.js";
import { Answer, Batch, CALIBRATOR_FEATURES } from "../../generated/assembly/links/tasks.js";
import type { LinksKernels } from "../../generated/links.js";
import { groupBy, indicesWhere } from "../../util/arrays.js";
import { RelvecError } from "../../util/errors.js";
import type { TermTable } from "../../vectors/table.js";
import type { LinkGraph } from "./graph.js";
import { SETTINGS } from "./settings.js";
import { vectorWords } from "./stored.js";

export type LinkEngine = Engine<LinksKernels>;

/** A network's record, and what it is made of. */
export interface PlacedNetwork {
  record: Block;
  weights: Block<Float32Array>;
  features: number;
}

export interface AskOptions {
  top: number;
  ranker: PlacedNetwork;
  /** Without it, no answer has a `probability`. */
  calibrator?: PlacedNetwork;
  /** See `Batch` in assembly/links/tasks.ts for these four. */
  validation: boolean;
  judge?: boolean;
  consistent?: boolean;
  rough?: boolean;
  explain?: boolean;
  /** Where to write the calibrator's view of each answer. */
  examples?: Block;
}

/** `top` places for each query, best first. The tail of an empty place is −1. */
export interface Answers {
  top: number;
  tails: Int32Array;
  /** The logarithm of `shares`, which never rounds to zero. */
  scores: Float32Array;
  /** The probability of each tail if the query has one missing answer. */
  shares: Float32Array;
  /** The probability that the edge is missing from the graph. */
  probabilities: Float32Array;
  /** See `Answer` in assembly/links/tasks.ts. */
  prospects: Float32Array;
  /** Empty unless they were asked for. */
  reasonsAt(place: number): Reason[];
}

const PACKED_ROWS = 256;
const TABLE_ENTRIES = 2 ** 23;

/** One field of an array of records whose fields all take four bytes. */
function column<T extends Int32Array | Float32Array>(words: T, bytes: number, offset: number): T {
  const values = words.slice(0, (4 * words.length) / bytes) as T;
  for (let i = 0; i < values.length; i++) values[i] = words[(i * bytes + offset) / 4];
  return values;
}

/** The table's vectors as the index takes them: centred on `mean`, or else on their own, of unit length, and as i16. */
export function unitVectors(engine: LinkEngine, table: TermTable, mean?: Float32Array) {
  const { dimensions } = table;
  const terms = table.found.length;
  const words = vectorWords(dimensions);
  return engine.scope(async () => {
    const input = await engine.put(table.input);
    const centre = await engine.put(mean ?? new Float32Array(dimensions));
    const found = indicesWhere(terms, (term) => table.found[term]);
    if (!mean) await engine.call("addMean", centre, input, await engine.put(found), found.length, dimensions, true);
    const out = engine.alloc(Int32Array, terms * words);
    const tasks = Math.ceil(terms / PACKED_ROWS);
    await engine.parallel("quantiseVectors", tasks, out, input, centre, terms, dimensions, words, PACKED_ROWS);
    return { vectors: await engine.read(out), mean: await engine.read(centre) };
  });
}

/** A table of each node's group spares a search, for as many of the commonest roles as there is room for. */
async function putGroupTables(engine: LinkEngine, graph: LinkGraph): Promise<Block<Uint32Array>> {
  const { groups } = graph;
  const nodes = graph.terms + graph.words.length;
  const { starts, members } = groupBy(groups.roles, graph.roleCount + 2 * WordRelation.Count);
  const sizes = starts.subarray(1).map((end, role) => end - starts[role]);
  const commonest = indicesWhere(sizes.length, (role) => sizes[role]).sort((a, b) => sizes[b] - sizes[a]);
  const addresses = new Uint32Array(sizes.length);
  for (const role of commonest.subarray(0, Math.floor(TABLE_ENTRIES / nodes))) {
    const table = new Int32Array(nodes);
    for (const group of members.subarray(starts[role], starts[role + 1])) table[groups.terms[group]] = group + 1;
    addresses[role] = (await engine.put(table)).at;
  }
  return engine.put(addresses);
}

export class LinkIndex {
  private constructor(
    readonly engine: LinkEngine,
    readonly graph: LinkGraph,
    readonly record: Block,
    readonly rules: Block<Uint8Array>,
    readonly features: number,
    /** The 32-bit words of all the terms' vectors, with each of which a query is compared. */
    readonly vectorSize: number,
  ) {}

  /** An engine holds one index for life. `vectors` is from `unitVectors`, for every term. */
  static async put(engine: LinkEngine, graph: LinkGraph, features: number, vectors?: Int32Array): Promise<LinkIndex> {
    const { groups, terms, answers, roleCount, roles, degrees } = graph;
    const words = (vectors?.length ?? 0) / terms;
    const listStarts = groups.edgeStarts.subarray(0, -1).map((start, group) => 1 + group + 2 * start);
    const lists = new Int32Array(1 + listStarts.length + 2 * groups.others.length);
    for (let group = 0, at = 1; group < listStarts.length; group++) {
      lists[at++] = groups.size(group);
      for (let edge = groups.edgeStarts[group]; edge < groups.edgeStarts[group + 1]; edge++) {
        lists[at++] = groups.others[edge];
        lists[at++] = groups.find(groups.others[edge], groups.roles[group] ^ 1);
      }
    }
    const rules = engine.alloc(Uint8Array, RULE_BYTES * roles.reduce((sum, role) => sum + role.rules, 0));
    const fields = {
      ...{ answers, terms, roleCount, features, words, rules },
      nodes: terms + graph.words.length,
      maxDegree: degrees.reduce((a, b) => Math.max(a, b), 0),
      degrees: await engine.put(degrees),
      groupStarts: await engine.put(groups.starts),
      groupRoles: await engine.put(groups.roles),
      groupNodes: await engine.put(groups.terms),
      groupTables: await putGroupTables(engine, graph),
      listStarts: await engine.put(listStarts),
      lists: await engine.put(lists),
      roles: await engine.put(Role.encode(roles)),
      roleGroups: await engine.put(graph.roleGroups),
      vectors: vectors && (await engine.put(vectors)),
      panels: vectors && engine.alloc(Int32Array, (answers + 8) * words),
    };
    const sized = await engine.putRecords(Index, { ...fields, scratch: 0, scratchBytes: 0 });
    if (fields.vectors && fields.panels) {
      const tasks = Math.ceil(answers / PACKED_ROWS);
      await engine.parallel("packColumns", tasks, fields.panels, fields.vectors, words, 1, answers, words, PACKED_ROWS);
    }
    const scratchBytes = (await engine.call("scratchBytes", sized)) >>> 0;
    const scratch = engine.alloc(Uint8Array, engine.threads * scratchBytes);
    const record = await engine.putRecords(Index, { ...fields, scratch, scratchBytes });
    return new LinkIndex(engine, graph, record, rules, features, vectors?.length ?? 0);
  }

  /** The ranker or the calibrator, with these weights or, to be trained, with room for Adam's moments. */
  async putNetwork(kind: "ranker" | "calibrator", fitted?: Float32Array): Promise<PlacedNetwork> {
    const { engine } = this;
    const features = kind === "ranker" ? this.features : CALIBRATOR_FEATURES;
    const biases = kind === "ranker" ? Math.min(this.graph.roleCount, SETTINGS.biases) : 1;
    const count = await engine.call("weightCount", features, biases);
    const weights = engine.alloc(Float32Array, fitted ? count : 3 * count).subarray(0, count);
    if (fitted && fitted.length !== count)
      throw new RelvecError("The model is damaged: its weights do not fit its graph.");
    if (fitted) await engine.write(weights, fitted);
    return { record: await engine.putRecords(Network, { features, biases, weights }), weights, features };
  }

  /** It is quickest with the queries in order of role. */
  ask(queries: Query[], options: AskOptions): Promise<Answers> {
    const { engine } = this;
    const { top, validation, judge = false, consistent = false, rough = false, examples } = options;
    return engine.scope(async () => {
      const places = queries.length * top;
      const answers = engine.alloc(Int32Array, (places * Answer.bytes) / 4);
      const reasons = options.explain ? engine.alloc(Int32Array, (places * REASONS * Reason.bytes) / 4) : undefined;
      const batch = await engine.putRecords(Batch, {
        ...{ top, validation, judge, consistent, rough, answers, examples, reasons },
        queries: await engine.put(Query.encode(queries)),
        count: queries.length,
        ranker: options.ranker.record,
        calibrator: options.calibrator?.record,
      });
      await engine.parallel("answer", Math.ceil(queries.length / TASK_QUERIES), this.record, batch);
      const integers = await engine.read(answers);
      const floats = new Float32Array(integers.buffer);
      const { tail, score, share, probability, prospect } = Answer.fields;
      const written = reasons ? await engine.read(reasons) : new Int32Array();
      const reasonAt = (index: number): Reason =>
        Object.fromEntries(
          Object.entries(Reason.fields).map(([name, { offset }]) => [
            name,
            written[(index * Reason.bytes + offset) / 4],
          ]),
        ) as Reason;
      return {
        top,
        tails: column(integers, Answer.bytes, tail.offset),
        scores: column(floats, Answer.bytes, score.offset),
        shares: column(floats, Answer.bytes, share.offset),
        probabilities: column(floats, Answer.bytes, probability.offset),
        prospects: column(floats, Answer.bytes, prospect.offset),
        reasonsAt: (place) =>
          Array.from({ length: reasons ? REASONS : 0 }, (_, i) => reasonAt(place * REASONS + i)).filter(
            ({ kind }) => kind,
          ),
      };
    });
  }
}
