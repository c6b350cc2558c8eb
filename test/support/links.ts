import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";

const proseOf = (file) => readFileSync(file, "utf8").replace(/^```.*?^```$/gms, "");
const matches = (text, pattern) => [...text.matchAll(pattern)].map(([, found]) => found);

/** As GitHub makes them. */
function anchorsOf(file) {
  return matches(proseOf(file), /^#+ (.+)/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

export function filesIn(folder, pattern) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => pattern.test(file));
  return files.map((file) => join(folder, file));
}

/** The links in the manual under `root` that lead to no file, or to no heading in it. */
export function deadLinks(root) {
  const pages = [join(root, "README.md"), join(root, "CHANGELOG.md"), ...filesIn(join(root, "docs"), /\.md$/)];
  return pages.flatMap((page) =>
    matches(proseOf(page), /\]\((?!https?:)([^)]+)\)/g)
      .filter((link) => {
        const [path, anchor] = link.split("#");
        const file = path ? join(dirname(page), path) : page;
        return !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor));
      })
      .map((link) => `${page}: ${link}`),
  );
}
