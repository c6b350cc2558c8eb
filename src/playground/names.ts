import type { ClusterResult } from "../tasks/cluster-result.js";
import { argmax, tally } from "../util/arrays.js";

/** The names that a user gives to clusters. A name stays with its pairs when k, the measure or the vectors change. */
export class ClusterNames {
  private readonly given: { name: string; rows: Set<number> }[] = [];

  /** `rows` are the cluster's rows of the input. An empty name takes its name away. */
  add(rows: number[], name: string): void {
    this.given.push({ name, rows: new Set(rows) });
  }

  /** A cluster has the latest name that was given to one with which it shares most of the pairs of both. */
  of({ k, labels, used }: Pick<ClusterResult, "k" | "labels" | "used">): string[] {
    const names = new Array<string>(k).fill("");
    const sizes = tally(labels, k);
    for (const { name, rows } of this.given) {
      const shared = tally(
        labels.filter((_, i) => rows.has(used[i])),
        k,
      );
      const heir = argmax(shared);
      if (2 * shared[heir] > Math.max(rows.size, sizes[heir])) names[heir] = name;
    }
    return names;
  }
}
