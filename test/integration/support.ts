import { execFile } from "node:child_process";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { launchChromium, serve } from "../support/browser.js";
import { scratch } from "../support/cli.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const EXAMPLES = join(ROOT, "docs/examples");
export const tool = (name) => join(ROOT, "test/integration/node_modules/.bin", name);

/** As in a user's shell: what `npm run` sets would point npm back at this project. */
export const ENV = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(package|config_local_prefix)|FORCE_COLOR)/.test(name)),
  ),
  DENO_NO_UPDATE_CHECK: "1",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};

/** Runs a program, which must succeed, and gives its output. */
export async function run(cwd, program, ...args) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env: ENV, maxBuffer: 1 << 28, timeout: 600_000 })).stdout;
  } catch (error) {
    throw new Error(error.message + error.stdout);
  }
}

let packing: Promise<string> | undefined;

/** The path of the package as `npm pack` makes it from the present dist. */
export function tarball() {
  const folder = scratch();
  packing ??= run(ROOT, "npm", "pack", "--ignore-scripts", "--silent", "--pack-destination", folder).then((name) =>
    join(folder, name.trim()),
  );
  return packing;
}

/** A new project that has installed relvec and nothing else, with the examples and these files. */
export async function project(files = {}, source = tarball()) {
  const folder = scratch({ "package.json": '{ "type": "module" }' });
  await run(folder, "npm", "install", "--prefer-offline", await source);
  cpSync(EXAMPLES, folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Opens a page in Chromium and runs `work` on it. An uncaught error in the page ends the work. */
export async function visit(url, work) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    const scripts = [];
    page.on(
      "request",
      (request) => request.resourceType() === "script" && scripts.push(new URL(request.url()).pathname),
    );
    return await Promise.race([failure, page.goto(url).then(() => work(page, scripts))]);
  } finally {
    await browser.close();
  }
}

/** Serves a folder, and visits a page in it. */
export async function visitFile(folder, path, work) {
  const server = await serve({ "/": folder });
  return visit(`${server.url}/${path}`, work).finally(server.close);
}
