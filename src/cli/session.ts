import { labelsOf } from "../dataset/labels.js";
import type { RunOptions, Seconds } from "../engine/run.js";
import type { ReadOptions } from "../pairs/options.js";
import type { Pair } from "../pairs/pair.js";
import { checkRowsPath } from "../pairs/write.js";
import { shortName } from "../report/wording.js";
import { READ_OPTIONS, RUN_OPTIONS } from "../util/options.js";
import type { OptionRule, OptionTable } from "../util/rules.js";
import { pickOptions } from "../util/rules.js";
import { contextBeside, wordsBeside } from "../vectors/paths.js";
import type { VectorOptions } from "../vectors/terms.js";
import type { Flags } from "./options.js";
import { isFile, withFlags } from "./options.js";
import { type Content, OutputFiles } from "./output.js";
import type { ProgressBar } from "./progress.js";
import { paint, printable, Summary, startTime } from "./terminal.js";

type Paths = (string | string[] | undefined)[];

/** A vector file is read with the files beside it. */
function withCompanions(path: string): string[] {
  const words = /\.npy/.test(path) ? wordsBeside(path) : undefined;
  return [path, contextBeside(path), words].filter((file) => file !== undefined);
}

/** One run of a command: its progress bar, its warnings, its files and its summary. */
export class Session {
  /** For every call of the library. */
  readonly run: RunOptions;
  /** Of all that has been read. */
  readonly labels = new Map<string, string>();
  private readonly files: OutputFiles;
  private readonly warnings = new Set<string>();
  private readonly laps: Record<string, number> = {};

  private constructor(
    readonly flags: Flags,
    private readonly bar: ProgressBar | undefined,
    inputs: string[],
    outputs: string[],
  ) {
    this.run = { threads: flags.threads, onProgress: bar?.show.bind(bar), onWarning: (text) => this.warn(text) };
    this.files = new OutputFiles(outputs, inputs);
    process.on("exit", () => bar?.clear());
  }

  /** `files` are those besides `-o`, `--report` and the table's. No output may be among the inputs. */
  static async start(
    flags: Flags,
    table: OptionTable,
    files: { inputs?: Paths; outputs?: Paths } = {},
  ): Promise<Session> {
    const bar = process.stderr.isTTY && !flags.quiet ? new (await import("./progress.js")).ProgressBar() : undefined;
    const given = (paths: Paths = []): string[] => paths.flat().filter((path) => path !== undefined);
    const named = Object.keys(table).filter((name) => isFile(table[name]));
    const inputs = given([...(files.inputs ?? []), ...named.map((name) => flags[name] as string)]);
    const outputs = given([flags.output, flags.report, ...(files.outputs ?? [])]);
    return new Session(flags, bar, inputs.flatMap(withCompanions), outputs);
  }

  /** The table's options as the library takes them, with the files of pairs and mappings read. */
  async options<Options>(table: OptionTable<Options>, added?: readonly string[]): Promise<Options> {
    const options: Record<string, unknown> = { ...pickOptions(this.flags, table), ...this.run };
    for (const [name, { type }] of Object.entries<OptionRule>(table)) {
      const path = options[name] as string | undefined;
      if (path === undefined) continue;
      if (type === "pairs") options[name] = await this.readPairs(path, added);
      if (type === "mapping") {
        const { readMapping, readTerms } = await import("../pairs/mapping.js");
        const option = `${name}Columns`;
        const { [option]: columns, language } = this.flags as object as Record<string, string | undefined>;
        options[name] = await (name === "terms" ? readTerms : readMapping)(
          path,
          { ...this.run, columns, language },
          option,
        );
      }
    }
    if (options.terms) this.addLabels(labelsOf(options.terms as VectorOptions["terms"]));
    return options as Options;
  }

  /** `added` names the columns that the command adds, so that input columns of the same names are kept apart. */
  async readOptions(added?: readonly string[]): Promise<ReadOptions> {
    if (added && this.rowsPath) checkRowsPath(this.rowsPath);
    return { ...(await this.options<ReadOptions>({ ...READ_OPTIONS, ...RUN_OPTIONS })), reserved: added };
  }

  async readPairs(path: string, added?: readonly string[]): Promise<Pair[]> {
    const options = await this.readOptions(added);
    const pairs = await this.timed("read", async () => (await import("../pairs/read.js")).readPairs(path, options));
    this.addLabels(labelsOf(undefined, pairs.slice(0, 1)));
    return pairs;
  }

  addLabels(labels: Iterable<[string, string]>): void {
    for (const [name, label] of labels) this.labels.set(name, label);
  }

  warn(text: string): void {
    const message = withFlags(text);
    if (this.warnings.has(message)) return;
    this.warnings.add(message);
    this.bar?.clear();
    process.stderr.write(`${paint(process.stderr).yellow("warning:")} ${printable(message)}\n`);
  }

  /** Adds the work's time to a stage of the summary's `seconds`. */
  async timed<T>(stage: string, work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.laps[stage] = (this.laps[stage] ?? 0) + (performance.now() - start) / 1000;
    return result;
  }

  /** Writes a file that was named at the start; `-` is stdout. It takes its place in `finish`. */
  write(path: string, content: Content, stage = "write"): Promise<void> {
    if (path === "-") this.bar?.clear();
    return this.timed(stage, () => this.files.write(path, content));
  }

  /** Adds an output that was not known at the start. */
  addOutput(path: string): void {
    this.files.add(path);
  }

  /** Adds inputs that were not known at the start, such as a model's vectors. */
  protect(inputs: string[]): void {
    this.files.protect(inputs.flatMap(withCompanions));
  }

  /** Where the rows go: to `-o`, else to stdout, unless `--json` has that. */
  get rowsPath(): string | undefined {
    return this.flags.output ?? (this.flags.json ? undefined : "-");
  }

  /** Puts the files in place, then prints `result` under `--json`, or else what `describe` says of it. */
  async finish<Result>(result: Result & { seconds?: Seconds }, describe: (summary: Summary) => void): Promise<void> {
    this.files.commit();
    this.bar?.clear();
    const stream = this.files.stdoutTaken ? process.stderr : process.stdout;
    let text: string;
    if (this.flags.json) {
      text = `${printable(JSON.stringify({ ...result, warnings: [...this.warnings], seconds: this.seconds(result.seconds) }))}\n`;
    } else if (this.files.stdoutTaken && this.flags.quiet) return;
    else {
      const summary = new Summary(paint(stream), (text) => shortName(text, this.labels));
      describe(summary);
      text = summary.toString();
    }
    await this.files.print(text);
  }

  private seconds({ total: _, ...stages }: Seconds = { total: 0 }): Record<string, number> {
    for (const [stage, seconds] of Object.entries(this.laps)) stages[stage] = (stages[stage] ?? 0) + seconds;
    stages.total = (performance.now() - startTime) / 1000;
    return Object.fromEntries(Object.entries(stages).map(([stage, seconds]) => [stage, Number(seconds.toFixed(3))]));
  }
}
