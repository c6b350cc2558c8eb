import type { ClusterDescription } from "../../metrics/descriptions.js";
import { count } from "../../util/text.js";
import type { ClusterData, CutData } from "../data/cluster.js";
import { outOf, percent } from "../wording.js";
import { button, type Child, h } from "./dom.js";
import { type Choose, clusterTitle } from "./explorer.js";
import { rowSentence } from "./pairs.js";
import { bar, colourOf, decimal, pair, term } from "./parts.js";

export type Rename = (cut: CutData, cluster: number, name: string) => void;

const AT_ONCE = 12;

function card(
  { cut, pairs }: ClusterData,
  description: ClusterDescription,
  choose: Choose,
  rename?: Rename,
): HTMLElement {
  const { size, cohesion, typical, phrases = [], heads, tails, relations = [] } = description;
  const cluster = description.cluster - 1;
  const colour = colourOf(cluster);
  const labelled = relations.reduce((total, { count }) => total + count, 0);
  const words = (name: string, terms: string[]): Child =>
    terms.length > 0 && [
      h("dt", {}, name),
      h(
        "dd",
        {},
        terms.map((text) => h("span", {}, term(text))),
      ),
    ];
  const name = rename
    ? h("input", {
        value: cut.names[cluster],
        placeholder: description.name,
        "aria-label": `Name of cluster ${cluster + 1}`,
        onchange: (event: Event) => rename(cut, cluster, (event.target as HTMLInputElement).value.trim()),
      })
    : h("h3", {}, term(cut.names[cluster] || description.name));
  const sentence = (head: string, tail: string): Child => {
    const { terms, heads, tails } = pairs;
    const isIt = (row: number) =>
      cut.labels[row] === cluster && terms[heads[row]] === head && terms[tails[row]] === tail;
    return rowSentence(pairs, cut.order.find(isIt) ?? -1);
  };
  const show = (): void => choose(clusterTitle(cut, cluster), (row) => cut.labels[row] === cluster);
  return h(
    "article.card",
    { style: { "--colour": colour } },
    h("div.card-head", {}, h("span.number", {}, String(cluster + 1)), name),
    h(
      "p.aside",
      {},
      `${count(size, "pair")} · ${percent(size / cut.labels.length)} · cohesion ${decimal(cohesion, 2)}`,
    ),
    h(
      "ul.typical",
      { "aria-label": "Typical pairs" },
      typical.map(({ head, tail }, i) =>
        h("li", {}, pair(head, tail), i < 2 && pairs.sentences && sentence(head, tail)),
      ),
    ),
    h("dl.words", {}, words("Phrases", phrases), words("Heads", heads), words("Tails", tails)),
    labelled > 0 &&
      h(
        "ul.shares",
        { "aria-label": "Commonest relations" },
        relations
          .slice(0, 3)
          .map(({ relation, count }) =>
            h("li", {}, term(relation), bar([[count / labelled, colour]]), outOf(count, labelled)),
          ),
      ),
    button("Show on the map", show, { class: "link", "aria-label": `Show cluster ${cluster + 1} on the map` }),
  );
}

/** A card for each cluster, a dozen at a time. */
export function clusterCards(data: ClusterData, choose: Choose, rename?: Rename): Child {
  const { cut } = data;
  const cards = h("div.cards");
  const addMore = (): HTMLElement[] => {
    const next = cut.clusters.slice(cards.childElementCount, cards.childElementCount + AT_ONCE);
    const added = next.map((description) => card(data, description, choose, rename));
    cards.append(...added);
    const left = cut.clusters.length - cards.childElementCount;
    more.hidden = !left;
    more.textContent = `Show more clusters (${count(left)} left)`;
    return added;
  };
  const more = button("", () => addMore()[0].querySelector<HTMLElement>("input, button")?.focus(), { class: "more" });
  addMore();
  return [cards, more];
}
