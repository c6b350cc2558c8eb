import { rectY, ruleY } from "@observablehq/plot";
import { count } from "../../util/text.js";
import type { AuditData } from "../data/audit.js";
import { capital, percent } from "../wording.js";
import { chart } from "./chart.js";
import { type Child, fill, h, stack, toggle } from "./dom.js";
import { leftOutNotes, tripleColumn } from "./pairs.js";
import { colourOf, columns, decimal, figures, GREY, gauge, legend, panel, prose, swatch, term } from "./parts.js";
import { Review, type Reviewing } from "./review.js";
import { findPairs } from "./search.js";
import { type Column, namedTable, searchBox } from "./table.js";

const BINS = 20;

const reasonColour = (reason: number): string => colourOf(reason + 1);

function headline({ suspects, suspicion, agreement, majority, threshold }: AuditData): HTMLElement {
  return figures([
    ["Suspects", count(suspects), `${percent(suspects / suspicion.length)} of ${count(suspicion.length, "triple")}`],
    threshold && [
      "To accept",
      count(threshold.rows),
      `suspicion up to ${threshold.suspicion}, for an estimated precision of ${percent(threshold.precision)}`,
    ],
    majority < 1 && agreement > 0 && ["Agreement", percent(agreement), `commonest relation: ${percent(majority)}`],
  ]);
}

function triplesPanel(data: AuditData, reviewing: Reviewing): Child {
  const { pairs, suspects, suspicion, predicted, line, reason, reasons, evidence, better } = data;
  const isSuspect = (row: number): boolean => row < suspects;
  const likelier = (part: string, name: string | undefined): Child =>
    name && h("p", {}, h("span.aside", {}, `Likelier ${part}: `), h("strong", {}, term(name)));
  const columns: Column<number>[] = [
    tripleColumn(pairs),
    {
      title: "Suspicion",
      kind: "gauge",
      cell: (row) => gauge(decimal(suspicion[row]), suspicion[row], isSuspect(row) ? "var(--wrong)" : GREY),
    },
    {
      title: "Reason",
      cell: (row) => reason[row] >= 0 && swatch(reasonColour(reason[row]), reasons[reason[row]].reason),
    },
    {
      title: "Evidence",
      cell: (row) => [
        evidence[row] && prose(evidence[row]),
        likelier("tail", better[row]),
        predicted[row] !== pairs.stated[row] && likelier("relation", pairs.relations[predicted[row]]),
      ],
    },
    { title: "Line", kind: "number", cell: (row) => String(line[row]) },
  ];
  const review = new Review(reviewing, data.inverses);
  const table = review.table(pairs, columns, { label: "Triples", pageSize: 20 });
  const notes = h("div.notes");
  const status = h("div.status", { role: "status" });
  const choices = ["All", ...reasons.map(({ reason, suspects }) => `${capital(reason)} (${count(suspects)})`)];
  let wanted = -1;
  const draw = (): void => {
    const filter = wanted < 0 ? undefined : (row: number) => reason[row] === wanted;
    const rows = findPairs(pairs, search.value, { filter });
    fill(notes, leftOutNotes(data.leftOut, search.value));
    table.show(rows);
    status.textContent = count(rows.length, "triple");
  };
  const search = searchBox("Search triples", draw);
  const byReason = toggle("Reason", choices, (choice) => {
    wanted = choices.indexOf(choice) - 1;
    draw();
  });
  draw();
  return panel(
    "Triples, worst first",
    "Exact faults come first. Each other triple was judged with its own edge hidden. A suspect is one whose suspicion is above 0.5.",
    h("div.controls", {}, search, reasons.length > 0 && byReason, status),
    review.element,
    notes,
    table.element,
  );
}

function spreadPanel({ suspicion, suspects }: AuditData): Child {
  const bins = Array.from({ length: BINS }, (_, i) => ({ from: i / BINS, to: (i + 1) / BINS, triples: 0 }));
  // A suspect whose suspicion was rounded to 0.5 still belongs above it.
  suspicion.forEach((value, row) => {
    bins[Math.max(row < suspects ? BINS / 2 : 0, Math.ceil(value * BINS) - 1)].triples++;
  });
  return panel(
    "Spread of suspicion",
    "How many triples have each suspicion, on a square-root scale.",
    legend([
      [GREY, "Likely right"],
      ["var(--wrong)", "Suspect"],
    ]),
    chart("Number of triples by suspicion", 300, () => ({
      marginLeft: 52,
      x: { label: "Suspicion" },
      y: { label: "Triples", type: "sqrt", grid: true, ticks: 4 },
      marks: [
        rectY(bins, {
          x1: "from",
          x2: "to",
          y: "triples",
          fill: ({ from }) => (from < 0.5 ? GREY : "var(--wrong)"),
          insetLeft: 1,
          insetRight: 1,
          title: ({ from, to, triples }) => `${from} to ${to}: ${count(triples, "triple")}`,
          tip: "x",
        }),
        ruleY([0], { stroke: "var(--faint)" }),
      ],
    })),
  );
}

function relationsPanel({ relations }: AuditData): Child {
  const rows = relations
    .map((row) => ({ ...row, share: row.suspects / row.triples || 0 }))
    .sort((a, b) => b.suspects - a.suspects);
  const highest = rows.reduce((most, { share }) => Math.max(most, share), 0.01);
  const columns: Column<(typeof rows)[number]>[] = [
    { title: "Relation", key: ({ relation }) => relation, cell: ({ relation }) => term(relation) },
    {
      title: "Triples",
      kind: "number",
      key: ({ triples }) => triples,
      cell: ({ triples }) => count(triples),
    },
    { title: "Suspects", kind: "number", key: ({ suspects }) => suspects, cell: ({ suspects }) => count(suspects) },
    {
      title: "Share",
      kind: "gauge",
      key: ({ share }) => share,
      cell: ({ share }) => gauge(percent(share), share / highest, "var(--wrong)"),
    },
  ];
  return panel(
    "Suspects by relation",
    "A high share can also mean that the relation is rare, or hard to tell from another.",
    namedTable(rows, columns, "Relations", ({ relation }) => relation),
  );
}

export function auditView(data: AuditData, reviewing: Reviewing = {}): HTMLElement {
  return stack(
    () => [headline(data), triplesPanel(data, reviewing)],
    () => columns(relationsPanel(data), spreadPanel(data)),
  );
}
