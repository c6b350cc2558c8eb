// A suggester's reasons and rules in words, with the user's own labels.
import { WordRelation } from "../generated/assembly/links/index.js";
import { Kind, type Reason } from "../generated/assembly/links/reasons.js";
import type { LinkGraph } from "../methods/links/graph.js";
import { splitWords, stemOf, type TermText } from "../methods/links/words.js";
import { count } from "../util/text.js";
import { isFiller } from "../vectors/lookup/spelling.js";

export interface Wording {
  graph: LinkGraph;
  text(term: number): TermText;
  term(term: number): string;
  relation(relation: number): string;
}

export interface Edge {
  head: number;
  role: number;
  tail: number;
}

/** A step of a path from an edge's head to its tail. */
export interface PathStep {
  link: string;
  /** 1 along an edge of the graph, −1 against one, and 0 for a likeness. */
  direction: number;
  to: string;
}

/** Each suggestion's evidence as paths, for a drawing. They are no field of the row, which is written as a table. */
export const evidencePaths = new WeakMap<object, PathStep[][]>();

const SHOWN_WORDS = 3;

/** The arrow points as the graph states the edge. */
function arrow(role: number, wording: Pick<Wording, "relation">): string {
  const name = wording.relation(role >> 1);
  return role & 1 ? `←${name}–` : `–${name}→`;
}

/** The steps of a rule, as in `–born in→ · –part of→`. A word takes two steps, to it and from it. */
export function describeRule(steps: number[], roleCount: number, wording: Pick<Wording, "relation">): string {
  const place = (role: number): string => ((role - roleCount) >> 1 < WordRelation.Text ? "name" : "text");
  const parts = steps.flatMap((role, i) => {
    if (role < roleCount) return arrow(role, wording);
    return role & 1 ? `(a word of its ${place(steps[i - 1])} is in the ${place(role)} of)` : [];
  });
  return parts.join(" · ");
}

/** A word as these terms write it, or the start that their spellings have in common. */
function spelt(node: number, terms: number[], { graph, text }: Wording): string {
  const stem = graph.words[node - graph.terms];
  const words = terms.map((term) => {
    const own = splitWords(`${text(term).name} ${text(term).description ?? ""}`);
    return (own.find((word) => stemOf(word) === stem) as string).toLowerCase();
  });
  const common = words.find((word) => words.every((other) => other.startsWith(word)));
  return `“${common ?? `${stem}…`}”`;
}

function routeOf(head: number, reason: Reason): { roles: number[]; nodes: number[] } {
  return {
    roles: [reason.role0, reason.role1, reason.role2, reason.role3].slice(0, reason.steps),
    nodes: [head, reason.node0, reason.node1, reason.node2, reason.node3],
  };
}

function describePath(head: number, reason: Reason, wording: Wording): string {
  const { graph } = wording;
  const { roles, nodes } = routeOf(head, reason);
  const steps = roles.map((role, i) => {
    const to = nodes[i + 1];
    if (role < graph.roleCount) return `${arrow(role, wording)} ${wording.term(to)}`;
    if (to < graph.terms) return wording.term(to);
    return `shares ${spelt(to, [nodes[i], nodes[i + 2]], wording)} with`;
  });
  const record = reason.total ? ` (held ${count(reason.hits)} of ${count(reason.total)} times)` : "";
  return `${wording.term(head)} ${steps.join(" ")}${record}`;
}

/** The rarest words that are in one term's name and anywhere in the other's text. */
function sharedWords({ head, tail }: Edge, wording: Wording): string {
  const { groups, roleCount, words, terms } = wording.graph;
  const nodes = (term: number, relation: number) => [...groups.tails(term, roleCount + 2 * relation)];
  const among = (a: number, b: number): number[] =>
    nodes(a, WordRelation.Name).filter((word) =>
      [...nodes(b, WordRelation.Name), ...nodes(b, WordRelation.Text)].includes(word),
    );
  const uses = (word: number): number =>
    groups.edgeStarts[groups.starts[word + 1]] - groups.edgeStarts[groups.starts[word]];
  const rarest = [...new Set([...among(tail, head), ...among(head, tail)])].sort((a, b) => uses(a) - uses(b));
  const telling = rarest.filter((node) => !isFiller(words[node - terms]));
  const shown = (telling.length ? telling : rarest).slice(0, SHOWN_WORDS);
  return shown.map((node) => spelt(node, [head, tail], wording)).join(", ");
}

function describeReason(edge: Edge, reason: Reason, wording: Wording): string {
  const { graph, term } = wording;
  const [head, tail] = [term(edge.head), term(edge.tail)];
  const link = `${arrow(edge.role, wording)} ${tail}`;
  const share = `${count(reason.hits)} of ${count(reason.total)}`;
  /** The edge, or the word, that a term has in common with others. */
  const trait = (owner: number): string => {
    if (reason.role0 < graph.roleCount) return `${term(owner)} ${arrow(reason.role0, wording)} ${term(reason.node0)}`;
    return `${term(owner)} has the word ${spelt(reason.node0, [owner], wording)}`;
  };
  switch (reason.kind) {
    case Kind.Path:
      return describePath(edge.head, reason, wording);
    case Kind.Shared:
      return `${trait(edge.head)} (of ${count(reason.total, "other")} like that, ${count(reason.hits)} ${reason.hits === 1 ? "has" : "have"} ${link}, such as ${term(reason.node1)})`;
    case Kind.Peer:
      return `${trait(edge.tail)} (of ${count(reason.total, "other")} like that, ${head} has this relation with ${count(reason.hits)})`;
    case Kind.Like:
      return `${term(reason.node0)} ${link} (and has much in common with ${head})`;
    case Kind.Words:
      return `${head} shares ${sharedWords(edge, wording)} with ${tail}`;
    case Kind.Vector:
      if (reason.node0 === edge.tail) return `${tail} is near ${head} in meaning`;
      return `${term(reason.node0)} ${link} (and is near ${head} in meaning)`;
    default:
      return `${share} terms with this relation have ${link}`;
  }
}

/** Leaves out a reason that says no more than another. */
function withoutRepeats(edge: Edge, reasons: Reason[], wording: Wording): Reason[] {
  if (reasons.length < 2) return reasons;
  const paths = reasons.filter(({ kind }) => kind === Kind.Path);
  const isOneWord = ({ steps, role0 }: Reason): boolean => steps === 2 && role0 >= wording.graph.roleCount;
  if (paths.some(isOneWord) && reasons.some(({ kind }) => kind === Kind.Words)) return reasons.slice(0, 1);
  const isDirect = (role: number): boolean => paths.some(({ steps, role0 }) => steps === 1 && role0 === role);
  const restates = ({ kind, role0, node0 }: Reason): boolean =>
    (kind === Kind.Shared && node0 === edge.tail && isDirect(role0)) ||
    (kind === Kind.Peer && node0 === edge.head && isDirect(role0 ^ 1));
  const routes = reasons.map((reason) => JSON.stringify(stepsOf(edge, reason, wording)));
  return reasons.filter((reason, i) => routes.indexOf(routes[i]) === i && !restates(reason));
}

export function describeEvidence(edge: Edge, reasons: Reason[], wording: Wording): string {
  const texts = withoutRepeats(edge, reasons, wording).map((reason) => describeReason(edge, reason, wording));
  return texts.join("; ") || "no direct evidence";
}

/** A reason as steps from the query's head to its tail. A count has none. */
function stepsOf(edge: Edge, reason: Reason, wording: Wording): PathStep[] {
  const { graph, term } = wording;
  const { role0, node0, node1 } = reason;
  const tail = term(edge.tail);
  const likeness = (link: string, to: string): PathStep => ({ link, direction: 0, to });
  const along = (role: number, to: string): PathStep =>
    role < graph.roleCount
      ? { link: wording.relation(role >> 1), direction: role & 1 ? -1 : 1, to }
      : likeness("word", to);
  const name = (node: number, ...owners: number[]): string =>
    node < graph.terms ? term(node) : spelt(node, owners, wording);
  switch (reason.kind) {
    case Kind.Path: {
      const { roles, nodes } = routeOf(edge.head, reason);
      return roles.map((role, i) => along(role, name(nodes[i + 1], nodes[i], nodes[i + 2])));
    }
    case Kind.Shared:
      return [along(role0, name(node0, edge.head)), along(role0 ^ 1, term(node1)), along(edge.role, tail)];
    case Kind.Peer: {
      const peers = count(reason.hits, "other term");
      return [along(edge.role, peers), along(role0, name(node0, edge.tail)), along(role0 ^ 1, tail)];
    }
    case Kind.Like:
      return [likeness("has much in common", term(node0)), along(edge.role, tail)];
    case Kind.Words:
      return [likeness(`shares ${sharedWords(edge, wording)}`, tail)];
    case Kind.Vector:
      return [likeness("near in meaning", term(node0)), ...(node0 === edge.tail ? [] : [along(edge.role, tail)])];
    default:
      return [];
  }
}

/** The reasons as paths from the head of the triple, from whichever end it was asked for. */
export function pathsOf(edge: Edge, reasons: Reason[], wording: Wording): PathStep[][] {
  const paths = withoutRepeats(edge, reasons, wording).map((reason) => stepsOf(edge, reason, wording));
  const backwards = (steps: PathStep[]): PathStep[] =>
    steps
      .map(({ link, direction }, i) => ({
        link,
        direction: -direction || 0,
        to: steps[i - 1]?.to ?? wording.term(edge.head),
      }))
      .reverse();
  return paths.filter((steps) => steps.length).map((steps) => (edge.role & 1 ? backwards(steps) : steps));
}
