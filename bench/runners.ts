// The ways to run a task: relvec's interfaces, and the peers. Each run is a process or a browser of its own.
import { execFile, execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ISOLATED, launchChromium, withPage } from "../test/support/browser.js";
import { SAMPLE, sampleOf } from "./driver.js";
import { HOME } from "./inputs.js";

/** A command, its arguments, and its options as the library names them. */
export interface Task {
  command: string;
  inputs: string[];
  options: Record<string, unknown>;
}

/** What `--json` prints, with the first `rows` and, of vectors, a `sample`. */
// biome-ignore lint/suspicious/noExplicitAny: each command and peer has its own keys.
export type Answer = Record<string, any>;

export interface Outcome {
  answer: Answer;
  seconds: number;
  /** The time of the whole process. */
  wall?: number;
  /** Peak resident memory. */
  megabytes: number;
}

export type Runner = (task: Task) => Promise<Outcome>;

const pathTo = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const LIBRARY = new URL("../dist/index.js", import.meta.url).href;
export const CLI: string = pathTo("../dist/cli.js");
const DENO: string = pathTo(`../test/integration/node_modules/@deno/linux-${process.arch}-glibc/deno`);

const LTS = 26;

export const SCRATCH: string = mkdtempSync(join(tmpdir(), "relvec-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** Runs a program that prints its answer as JSON. `seconds` is its own figure; `wall` is the whole process's. */
export async function measure(program: string, args: string[]): Promise<Outcome & { wall: number }> {
  const usage = join(SCRATCH, "usage");
  const start = performance.now();
  const { stdout } = await promisify(execFile)("time", ["-f", "%M", "-o", usage, program, ...args], {
    maxBuffer: 1 << 30,
  });
  const wall = (performance.now() - start) / 1000;
  const answer = JSON.parse(stdout);
  return { answer, seconds: answer.seconds.total, wall, megabytes: Number(readFileSync(usage, "utf8")) / 1024 };
}

/** Options as flags. A list is joined by commas, and a pair is its two terms. */
export function flagsOf(options: Record<string, unknown>): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined || value === false) return [];
    const flag = name.length > 1 ? `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}` : `-${name}`;
    return value === true
      ? [flag]
      : [flag, typeof value === "object" ? Object.values(value as object).join() : String(value)];
  });
}

const OUTPUTS: Record<string, string | undefined> = { train: "out.model", word2vec: "out.bin", embed: "out.bin" };
const FLAG_NAMES: Record<string, string> = { measures: "measure", models: "model" };

/** The CLI, which also writes its output file. */
export async function cli({ command, inputs, options }: Task): Promise<Outcome> {
  const named = Object.fromEntries(Object.entries(options).map(([name, value]) => [FLAG_NAMES[name] ?? name, value]));
  const output = (options.output as string) ?? join(SCRATCH, OUTPUTS[command] ?? "out.tsv");
  const files = {
    output: command === "analogy" ? undefined : output,
    report: options.report && join(SCRATCH, "out.html"),
  };
  const args = [CLI, command, ...inputs, ...flagsOf({ ...named, ...files, json: true })];
  const outcome = await measure(process.execPath, args);
  const { answer } = outcome;

  const relvec = await import(LIBRARY);
  if (output.endsWith(".bin")) answer.sample = sampleOf(await relvec.loadVectors(output, { context: false }));
  else if (["predict", "audit", "similar"].includes(command)) {
    const lines = readFileSync(output, "latin1").split("\n", SAMPLE + 1);
    answer.rows = await relvec.readPairs(Buffer.from(lines.join("\n"), "latin1"));
  }
  rmSync(join(SCRATCH, "out.context.bin"), { force: true });
  return outcome;
}

export function node(task: Task, program: string = process.execPath): Promise<Outcome> {
  return measure(program, [pathTo("driver.js"), LIBRARY, JSON.stringify(task)]);
}

/** The newest Node with long-term support: `$NODE_LTS`, or else conda-forge's, which is installed once. */
function ltsProgram(): string {
  if (process.env.NODE_LTS) return process.env.NODE_LTS;
  const folder = join(HOME, `node-${LTS}`);
  if (!existsSync(join(folder, "bin/node")))
    execFileSync("micromamba", ["create", "-y", "-q", "-p", folder, "-c", "conda-forge", `nodejs=${LTS}`]);
  return join(folder, "bin/node");
}

export const nodeLts: Runner = (task) => node(task, ltsProgram());

export function deno(task: Task): Promise<Outcome> {
  const permissions = ["--allow-read", "--allow-write", "--allow-env", "--allow-sys"];
  return measure(DENO, ["run", "--no-config", ...permissions, pathTo("driver.js"), LIBRARY, JSON.stringify(task)]);
}

/** A page that fetches the task's files from loopback, where their URLs are their paths. Memory is the tab's. */
export async function chromium(task: Task, headers: object = ISOLATED): Promise<Outcome> {
  const files = [...task.inputs, ...Object.values(task.options)].filter((one) => existsSync(String(one)));
  const folders = {
    "/dist/": pathTo("../dist"),
    "/bench/": pathTo("."),
    ...Object.fromEntries(files.map((file) => [`${dirname(String(file))}/`, dirname(String(file))])),
  };
  const browser = await launchChromium();
  try {
    return await withPage(browser, folders, headers, async (page) => {
      // A browser that has just started is still busy with itself.
      await page.waitForTimeout(700);
      const call = `import("/bench/driver.js").then(({ drive }) => drive("/dist/index.js", ${JSON.stringify(task)}))`;
      const answer: Answer = JSON.parse(await page.evaluate(`${call}.then(JSON.stringify)`));
      const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
      const peaks = processInfo
        .filter(({ type }) => type === "renderer")
        .map(({ id }) => Number(readFileSync(`/proc/${id}/status`, "utf8").match(/VmHWM:\s*(\d+)/)?.[1]));
      return { answer, seconds: answer.seconds.total, megabytes: Math.max(...peaks) / 1024 };
    });
  } finally {
    await browser.close();
  }
}

export const INTERFACES: Record<string, Runner> = {
  CLI: cli,
  Node: node,
  LTS: nodeLts,
  Deno: deno,
  Chromium: chromium,
};

/** A script in `peers`. Its time leaves out its interpreter's start-up and its imports. No time has its `untimed` training. */
export async function peer(script: string, inputs: string[], options: Record<string, unknown> = {}): Promise<Outcome> {
  const args = [pathTo(`peers/${script}`), ...inputs, ...flagsOf(options)];
  const [program, ...flags] = script.endsWith(".py") ? [join(HOME, "env/bin/python"), "-B"] : [process.execPath];
  const outcome = await measure(program, [...flags, ...args]);
  return { ...outcome, wall: outcome.wall - (outcome.answer.untimed ?? 0) };
}

/** Installs the Python peers and, given the folder of data sets, writes the large real inputs. Both are kept. */
export function setUp(data?: string): void {
  execFileSync("bash", [pathTo("setup.sh"), ...(data ? [data] : [])], { stdio: ["ignore", 2, 2] });
}
