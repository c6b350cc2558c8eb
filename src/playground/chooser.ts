// The preview of a table, in which the user says what each column holds.

import { byId, fill, h } from "../report/views/dom.js";
import { term, warningList } from "../report/views/parts.js";
import { ask } from "./client.js";
import type { TableFile, TableKind } from "./inputs.js";
import type { Preview } from "./tables.js";

/** What a column can hold, and which of those a table must have. */
const ROLES: Record<TableKind, { names: string[]; needed: number[] }> = {
  pairs: { names: ["head", "relation", "tail"], needed: [0, 2] },
  glossary: { names: ["term", "name", "synonyms"], needed: [0] },
  terms: { names: ["term", "name", "definition"], needed: [0, 1] },
};
const MOST_COLUMNS = 60;
const PROSE_ADVICE = "If it is a text to find pairs in, use “Documents…”.";

export interface Choosing {
  kind: TableKind;
  source: TableFile;
  /** The first rows as they were understood, or why they could not be. */
  first?: string[][];
  problem?: string;
  use(source: TableFile): void;
}

/** The option `columns`. Only their names tell the reader that the first row is a header. */
function columnsOf(kind: TableKind, roles: number[], header: string[] | undefined): string[] {
  const chosen = roles.filter((column) => column >= 0);
  const isNamed = (column: number): boolean => Boolean(header?.[column]) && header?.indexOf(header[column]) === column;
  const nameOf = (column: number): string => (header && chosen.every(isNamed) ? header[column] : String(column + 1));
  if (kind !== "pairs") return chosen.map(nameOf);
  return ROLES.pairs.names.flatMap((role, i) => (roles[i] < 0 ? [] : `${role}=${nameOf(roles[i])}`));
}

export function closeChooser(): void {
  byId("chooser").hidden = true;
}

export function showChooser({ kind, source, first, problem, use }: Choosing, preview: Preview): void {
  const { names, needed } = ROLES[kind];
  const [header, keepSchema, sheet, language] = ["header", "schema", "sheet", "language"].map((name) =>
    byId<HTMLInputElement>(`chooser-${name}`),
  );
  const isTable = Boolean(preview.rows);
  const rows = preview.rows ?? first ?? [];
  const width = Math.min(MOST_COLUMNS, Math.max(0, ...rows.map((row) => row.length)));
  const selects = Array.from({ length: width }, (_, column) => {
    const options = names.map((name, i) => h("option", { selected: preview.roles[i] === column }, name));
    return h("select", { "aria-label": `Column ${column + 1}` }, h("option", { value: "" }, "–"), options);
  });
  const roles = (): number[] => names.map((name) => selects.findIndex(({ value }) => value === name));
  const check = (changed?: HTMLSelectElement): void => {
    for (const select of selects) if (select !== changed && select.value === changed?.value) select.value = "";
    const lacking = needed.filter((role) => isTable && roles()[role] < 0).map((role) => names[role]);
    byId("chooser-lacking").textContent = lacking.length
      ? `Choose the column of the ${lacking.join(" and the ")}.`
      : "";
    byId<HTMLButtonElement>("chooser-use").disabled = lacking.length > 0;
    byId("chooser-table").classList.toggle("headed", header.checked);
  };

  const titles = selects.map((select, i) => h("th", {}, isTable ? select : names[i]));
  const body = rows.map((row) =>
    h("tr", {}, ...selects.map((_, i) => h("td", {}, term((row[i] ?? "").slice(0, 200))))),
  );
  fill(byId("chooser-table"), h("thead", {}, h("tr", {}, titles)), h("tbody", {}, body));
  const mayBeProse = kind === "pairs" && /\.(txt|jsonl)(\.gz)?$/i.test(source.file.name);
  fill(byId("chooser-title"), "Columns of ", term(source.file.name));
  fill(byId("chooser-problem"), problem && warningList([problem, ...(mayBeProse ? [PROSE_ADVICE] : [])]));
  [header.checked, keepSchema.checked] = [preview.header, Boolean(source.keepSchema)];
  [sheet.value, language.value] = [source.sheet ?? "", source.language ?? ""];
  const hasSheets = kind !== "glossary" && /\.(xlsx|json)(\.gz)?$/i.test(source.file.name);
  const offered = [isTable, !isTable && kind === "pairs", isTable && hasSheets, !isTable];
  for (const [i, input] of [header, keepSchema, sheet, language].entries())
    (input.parentElement as HTMLElement).hidden = !offered[i];

  for (const select of selects) select.onchange = () => check(select);
  header.onchange = () => check();
  // Another sheet has other columns.
  sheet.onchange = () => use({ file: source.file, sheet: sheet.value.trim() || undefined });
  byId("chooser-close").onclick = closeChooser;
  byId("chooser-use").onclick = () => {
    const isAsRead = roles().every((column, role) => column === (preview.roles[role] ?? -1));
    if (isTable && isAsRead && header.checked === preview.header) closeChooser();
    else if (isTable) use({ ...source, columns: columnsOf(kind, roles(), header.checked ? rows[0] : undefined) });
    else use({ ...source, keepSchema: keepSchema.checked || undefined, language: language.value.trim() || undefined });
  };
  check();
  byId("chooser").hidden = false;
  byId("chooser").scrollIntoView({ block: "nearest" });
}

/** A file that has no preview still has its sheet to choose. */
export function previewOf({ kind, source, first }: Choosing): Promise<Preview> {
  return ask({}, "preview", kind, source, first).catch(() => ({ rows: [], header: false, roles: [] }));
}
