// A curator's decisions on the rows of `audit` or `suggest`, and the changes to the graph that follow from them.
import type { Run } from "../engine/run.js";
import { fileOf, filesOf, lineOf, tripleKey, withFields } from "../pairs/origin.js";
import { checkPair, type Pair } from "../pairs/pair.js";
import { typedForm } from "../pairs/relations.js";
import { lineError } from "../pairs/text.js";
import { RelvecError } from "../util/errors.js";
import { count, quote } from "../util/text.js";
import { Inverses } from "./inverses.js";
import { Names, type Naming, namingOf } from "./names.js";
import { findRelation, listNames } from "./relations.js";
import { indexRows, relationNames, SOLE_RELATION } from "./rows.js";
import { Dictionary } from "./triples.js";

export interface Decision {
  /** The reviewed row, with its triple as the graph spells it. */
  pair: Pair;
  accepted: boolean;
  line: number;
}

const ANSWERS = new Map([
  ...["yes", "y", "true"].map((word) => [word, true] as const),
  ...["no", "n", "false"].map((word) => [word, false] as const),
]);

const decisionField = (row: Pair) => Object.entries(row).find(([name]) => name.trim().toLowerCase() === "decision");
const decisionOf = (row: Pair): string => String(decisionField(row)?.[1] ?? "").trim();

/** Whether a reviewed row says that its triple is true, if it says anything. */
export const answerOf = (row: Pair): boolean | undefined => ANSWERS.get(decisionOf(row).toLowerCase());

/** A spreadsheet saves the id 00260881 as 260881 and 3.10 as 3.1, and people type a name in another case. */
const looseKey = (term: string): string =>
  /^\d+\.?\d*$/.test(term) ? term.replace(/^0+(?=\d)|\.0*$|(?<=\.\d+)0+$/g, "") : typedForm(term.normalize("NFKC"));

export class Review {
  /** One for each edge. */
  readonly decisions: Decision[] = [];
  /** The accepted rows that the graph lacks, also where it has their other half. */
  readonly additions: Pair[] = [];
  private readonly byEdge = new Map<string, Decision>();

  private readonly names: Names;
  /** The graph's terms by `looseKey`. A key that several have stands for none. */
  private readonly loose = new Map<string, string | undefined>();
  private readonly relations: Set<string>;

  private constructor(
    private readonly terms: Dictionary,
    private readonly inverses: Map<string, string | undefined>,
    private readonly naming: Naming,
  ) {
    this.names = new Names(terms, naming);
    for (const term of terms.names) this.loose.set(looseKey(term), this.loose.has(looseKey(term)) ? undefined : term);
    this.relations = new Set(inverses.keys());
  }

  static async of(graph: readonly Pair[], reviewed: readonly Pair[], run: Run): Promise<Review> {
    const file = filesOf(reviewed)?.name ?? "`reviewed`";
    reviewed.forEach(checkPair);
    if (reviewed.length && !reviewed.some(decisionField)) {
      throw new RelvecError(`${file} has no column "decision". Add one, with yes for true triples and no for false.`);
    }
    const [terms, relations] = [new Dictionary(), new Dictionary([...relationNames(graph)].sort())];
    const { rows } = await indexRows(graph, { terms, relations, relation: String, mergeRepeats: true }, run);
    const inverses = new Inverses(rows, relations.names, filesOf(graph)?.axioms).of;
    const byName = new Map(relations.names.map((name, k) => [name, relations.names[inverses[k]]]));
    const review = new Review(terms, byName, namingOf(graph));
    const stated = new Set(graph.map(tripleKey));
    for (const [i, row] of reviewed.entries()) {
      const line = lineOf(row) || i + 1;
      const refuse = (problem: string) => lineError(fileOf(row)?.name ?? file, line, problem);
      const [written, accepted] = [decisionOf(row), answerOf(row)];
      if (!written) continue;
      if (accepted === undefined) throw refuse(`has the decision ${quote(written)}. Write yes, no or nothing`);
      if (!row.relation && !byName.has(SOLE_RELATION)) throw refuse("has a decision but no relation");
      const pair = review.respell(row, run);
      const earlier = review.decisionOn(pair);
      if (earlier && earlier.accepted !== accepted) {
        throw refuse(`says ${quote(written)} of an edge that line ${earlier.line} ${accepted ? "rejects" : "accepts"}`);
      }
      if (accepted && !stated.has(tripleKey(pair))) review.additions.push(pair);
      stated.add(tripleKey(pair));
      if (earlier) continue;
      const decision = { pair, accepted, line };
      review.byEdge.set(review.edgeOf(pair), decision);
      review.decisions.push(decision);
    }
    if (!review.decisions.length) run.warn(`${file} has no decisions yet.`);
    const decidedTerms = review.decisions.flatMap(({ pair }) => [pair.head, pair.tail]);
    const unknown = new Set(decidedTerms.filter((term) => terms.indexOf(term) < 0));
    if (unknown.size)
      run.warn(`${file} has ${count(unknown.size, "term")} that the graph lacks: ${listNames(unknown)}.`);
    return review;
  }

  rejects(pair: Pair): boolean {
    return this.decisionOn(pair)?.accepted === false;
  }

  /** The graph as the decisions leave it. An edge that is added gets its other half, if the relation has an inverse. */
  applyTo(graph: readonly Pair[]): Pair[] {
    return [...graph.filter((pair) => !this.rejects(pair)), ...this.additions.flatMap((pair) => this.halvesOf(pair))];
  }

  /** The row with its triple as the graph spells it. */
  respell(row: Pair, run: Run): Pair {
    const [head, tail] = [row.head, row.tail].map((written) => {
      const term = this.names.resolve(written, run);
      return this.terms.indexOf(term) < 0 ? (this.loose.get(looseKey(term)) ?? term) : term;
    });
    const relation = findRelation(row.relation || SOLE_RELATION, this.relations, this.naming);
    return withFields(row, { head, relation, tail });
  }

  /** A decision on one half of an edge holds for the other. */
  decisionOn(pair: Pair): Decision | undefined {
    return this.byEdge.get(this.edgeOf(pair));
  }

  private halvesOf({ head, relation = "", tail }: Pair): Pair[] {
    const inverse = this.inverses.get(relation);
    return [{ head, relation, tail }, ...(inverse ? [{ head: tail, relation: inverse, tail: head }] : [])];
  }

  private edgeOf(pair: Pair): string {
    return this.halvesOf(pair).map(tripleKey).sort()[0];
  }
}
