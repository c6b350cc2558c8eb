import { rectY, ruleY } from "@observablehq/plot";
import { count } from "../../util/text.js";
import type { AuditData } from "../data/audit.js";
import { capital, percent } from "../wording.js";
import { chart } from "./chart.js";
import { type Child, h, stack, toggle } from "./dom.js";
import { findPairs, pairColumn, relationColumn } from "./pairs.js";
import { colourOf, columns, decimal, type Figure, figures, GREY, gauge, legend, panel, swatch, term } from "./parts.js";
import { type Column, namedTable, searchBox, Table } from "./table.js";

const BINS = 20;

const reasonColour = (reason: number): string => colourOf(reason + 1);

function headline({ suspects, suspicion, reasons, agreement, majority }: AuditData): HTMLElement {
  return figures([
    ["Suspects", count(suspects), `${percent(suspects / suspicion.length)} of ${count(suspicion.length, "triple")}`],
    ...reasons.map(
      ({ reason, suspects: some }): Figure => [
        capital(reason),
        count(some),
        `${percent(some / suspects || 0)} of the suspects`,
      ],
    ),
    ["Agreement", percent(agreement), `commonest relation: ${percent(majority)}`],
  ]);
}

function triplesPanel({ pairs, suspects, suspicion, predicted, line, reason, reasons, evidence }: AuditData): Child {
  const isSuspect = (row: number): boolean => row < suspects;
  const columns: Column<number>[] = [
    { title: "Line", kind: "number", cell: (row) => String(line[row]) },
    pairColumn(pairs),
    relationColumn(pairs, "Stated"),
    relationColumn(pairs, "Likeliest", predicted),
    {
      title: "Reason",
      cell: (row) => reason[row] >= 0 && swatch(reasonColour(reason[row]), reasons[reason[row]].reason),
    },
    {
      title: "Suspicion",
      kind: "gauge",
      cell: (row) => gauge(decimal(suspicion[row]), suspicion[row], isSuspect(row) ? "var(--wrong)" : GREY),
    },
    { title: "Evidence", cell: (row) => h("bdi.prose", {}, evidence[row] ?? "") },
  ];
  const table = new Table(columns, { label: "Triples", pageSize: 20 });
  const status = h("div.status", { role: "status" });
  const choices = ["All", ...reasons.map(({ reason }) => capital(reason))];
  let wanted = -1;
  const draw = (): void => {
    const rows = findPairs(
      pairs,
      wanted < 0 ? undefined : (row) => isSuspect(row) && reason[row] === wanted,
      search.value,
    );
    table.show(rows);
    status.textContent = count(rows.length, wanted < 0 ? "triple" : "suspect");
  };
  const search = searchBox("Search triples", draw);
  const byReason = toggle("Reason", choices, (choice) => {
    wanted = choices.indexOf(choice) - 1;
    draw();
  });
  draw();
  return panel(
    "Triples, worst first",
    "Exact findings come first. Each other triple was judged with its own edge hidden. A suspect is one whose suspicion is above 0.5.",
    h("div.controls", {}, search, byReason, status),
    table.element,
  );
}

function spreadPanel({ suspicion }: AuditData): Child {
  const bins = Array.from({ length: BINS }, (_, i) => ({ from: i / BINS, to: (i + 1) / BINS, triples: 0 }));
  for (const value of suspicion) bins[Math.max(0, Math.ceil(value * BINS) - 1)].triples++;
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
      minor: true,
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

export function auditView(data: AuditData): HTMLElement {
  return stack(
    () => [headline(data), triplesPanel(data)],
    () => columns(relationsPanel(data), spreadPanel(data)),
  );
}
