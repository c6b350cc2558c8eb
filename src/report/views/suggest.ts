import type { RankingScores } from "../../metrics/rankings.js";
import { count } from "../../util/text.js";
import type { SuggestData } from "../data/suggest.js";
import { outOf, RANK_SCORES } from "../wording.js";
import { type Child, h, stack } from "./dom.js";
import { findPairs, pairColumn, relationColumn } from "./pairs.js";
import { decimal, type Figure, figures, gauge, panel, term } from "./parts.js";
import { type Column, namedTable, searchBox, Table } from "./table.js";

/** Users' text that may take several lines. */
const prose = (text: string): Child => h("bdi.prose", {}, text);

function headline({ probability, scores }: SuggestData): HTMLElement {
  const expected = Math.round(probability.reduce((sum, one) => sum + one, 0));
  const ranks = scores
    ? RANK_SCORES.map(
        ([key, name]): Figure => [
          name,
          decimal(scores[key]),
          `commonest term: ${decimal(scores.baselines.count[key])}`,
        ],
      )
    : [];
  return figures([
    ["Suggestions", count(probability.length), `about ${count(expected)} expected to be right`],
    ...ranks,
  ]);
}

function suggestionsPanel({ pairs, probability, evidence }: SuggestData): Child {
  const columns: Column<number>[] = [
    pairColumn(pairs),
    relationColumn(pairs, "Relation"),
    { title: "Probability", kind: "gauge", cell: (row) => gauge(decimal(probability[row], 2), probability[row]) },
    { title: "Evidence", cell: (row) => prose(evidence[row]) },
  ];
  const table = new Table(columns, { label: "Suggestions", pageSize: 20 });
  const draw = (): void => void table.show(findPairs(pairs, undefined, search.value));
  const search = searchBox("Search suggestions", draw);
  draw();
  const explanation = "Edges that the graph does not state, best first, with what raised each one's score most.";
  return panel("Suggestions", explanation, h("div.controls", {}, search), table.element);
}

function rulesPanel({ rules }: SuggestData): Child {
  const columns: Column<(typeof rules)[number]>[] = [
    { title: "Relation", key: ({ relation }) => relation, cell: ({ relation }) => term(relation) },
    { title: "Path from the head to the tail", cell: ({ path }) => prose(path) },
    {
      title: "Held",
      kind: "number",
      key: ({ hits, total }) => hits / total,
      cell: ({ hits, total }) => outOf(hits, total),
    },
  ];
  const explanation =
    "Each relation's best paths, and how often they led to the tail of a sampled edge that was hidden.";
  return (
    rules.length > 0 &&
    panel(
      "Rules",
      explanation,
      namedTable(rules, columns, "Rules", ({ relation }) => relation),
    )
  );
}

function relationsPanel({ relations }: RankingScores): Child {
  const columns: Column<(typeof relations)[number]>[] = [
    { title: "Relation", key: ({ relation }) => relation, cell: ({ relation }) => term(relation) },
    { title: "Triples", kind: "number", key: ({ triples }) => triples, cell: ({ triples }) => count(triples) },
    { title: "Hits@10", kind: "number", minor: true, key: (row) => row.hitsAt10, cell: (row) => decimal(row.hitsAt10) },
    {
      title: "MRR",
      kind: "gauge",
      key: ({ mrr }) => mrr,
      cell: ({ mrr, baselines }) => gauge(decimal(mrr), mrr, undefined, baselines.count.mrr),
    },
  ];
  const explanation =
    "How high the true term ranks, asked from either end. The mark is for ranking by the commonest term.";
  return panel(
    "Scores by relation",
    explanation,
    namedTable(relations, columns, "Relations", ({ relation }) => relation),
  );
}

export function suggestView(data: SuggestData): HTMLElement {
  return stack(
    () => [headline(data), data.probability.length > 0 && suggestionsPanel(data)],
    () => [rulesPanel(data), data.scores && relationsPanel(data.scores)],
  );
}
