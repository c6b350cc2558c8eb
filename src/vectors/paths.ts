// Files that belong together by their names.
import { builtin } from "../platform/runtime.js";
import type { Source } from "../platform/source.js";

/** Where the context vectors of `x.bin` are: `x.context.bin`. A `.gz` stays last. */
export function contextPath(path: string): string {
  return path.replace(/(?:\.[^./\\]+)?(?:\.gz)?$/, ".context$&");
}

/** The source's path, if it names a file or folder on this computer. */
export function localPath(source: unknown): string | undefined {
  if (!builtin || !(typeof source === "string" || source instanceof URL)) return undefined;
  const text = String(source);
  if (text.startsWith("file:")) return builtin("node:url").fileURLToPath(text);
  return /^(?:-$|(?:https?|data|blob):)/i.test(text) ? undefined : text;
}

/** Whether the source is a folder on this computer, or a URL that ends in a slash. */
export function isFolder(source: unknown): boolean {
  const path = localPath(source);
  if (path) return builtin?.("node:fs").existsSync(path) === true && builtin("node:fs").statSync(path).isDirectory();
  return (typeof source === "string" || source instanceof URL) && /^(?!data:)[^?#]*\/$/.test(String(source));
}

/** The first that exists of some paths made from the source's own. */
function beside(source: Source, candidates: (path: string) => string[]): string | undefined {
  const path = localPath(source);
  return path && candidates(path).find((other) => builtin?.("node:fs").existsSync(other));
}

export function contextBeside(source: Source): string | undefined {
  return beside(source, (path) => [contextPath(path)]);
}

/** The word list of a matrix. */
export function wordsBeside(source: Source): string | undefined {
  return beside(source, (path) => {
    const stem = path.replace(/(?:\.(?:npy|[ct]sv|txt|json))?(?:\.gz)?$/, "");
    const lists = [".vocab", ".vocab.txt", ".words", ".words.txt", ".txt"].map((extension) => stem + extension);
    const named = ["vocab.txt", "words.txt", "metadata.tsv"].map((name) => path.replace(/[^/\\]*$/, name));
    return [...lists, ...named].filter((other) => other !== path);
  });
}
