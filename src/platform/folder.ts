import { builtin } from "./runtime.js";

/**
 * The files under a folder, in order of name and without the hidden ones. Links are followed, and each file or folder
 * comes once, so a circle of links ends. `unreadable` hears of broken links, pipes and the like.
 */
export function filesUnder(folder: string, unreadable: (path: string) => void): string[] {
  if (!builtin) return [];
  const fs = builtin("node:fs");
  const { join } = builtin("node:path");
  const seen = new Set<string>();
  function visit(path: string): string[] {
    try {
      const real = fs.realpathSync.native(path);
      if (seen.has(real)) return [];
      seen.add(real);
      const stats = fs.statSync(path);
      if (stats.isFile()) return [path];
      const names = fs.readdirSync(path).filter((name) => !name.startsWith("."));
      return names.sort().flatMap((name) => visit(join(path, name)));
    } catch {
      unreadable(path);
      return [];
    }
  }
  return visit(folder);
}

/** Whether two paths lead to one file that exists. */
export function isSameFile(a: string, b: string): boolean {
  const fs = builtin?.("node:fs");
  return Boolean(fs?.existsSync(a) && fs.existsSync(b) && fs.realpathSync.native(a) === fs.realpathSync.native(b));
}
