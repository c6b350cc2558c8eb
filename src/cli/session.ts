import type { RunOptions, Seconds } from "../engine/run.js";
import type { CommonFlags } from "./options.js";
import { type Content, OutputFiles } from "./output.js";
import type { ProgressBar } from "./progress.js";
import { paint, printable, Summary, startTime } from "./terminal.js";

type Paths = (string | string[] | undefined)[];

/** One run of a command: its progress bar, its warnings, its files and its summary. */
export class Session {
  /** For every call of the library. */
  readonly options: RunOptions;
  private readonly files: OutputFiles;
  private readonly warnings = new Set<string>();
  private readonly laps: Record<string, number> = {};
  private stdoutTaken = false;

  private constructor(
    private readonly flags: CommonFlags,
    private readonly bar: ProgressBar | undefined,
    inputs: string[],
    outputs: string[],
  ) {
    this.options = { threads: flags.threads, onProgress: bar?.show.bind(bar), onWarning: (text) => this.warn(text) };
    this.files = new OutputFiles(outputs, inputs);
    process.on("exit", () => bar?.clear());
    // Exiting, unlike dying of the signal, removes the drafts.
    process.on("SIGINT", () => process.exit(130)).on("SIGTERM", () => process.exit(143));
  }

  /** `outputs` are the files besides `-o` that the command will write. None may be among its `inputs`. */
  static async start(flags: CommonFlags, files: { inputs: Paths; outputs?: Paths }): Promise<Session> {
    const bar = process.stderr.isTTY && !flags.quiet ? new (await import("./progress.js")).ProgressBar() : undefined;
    const given = (paths: Paths): string[] => paths.flat().filter((path) => path !== undefined);
    return new Session(flags, bar, given(files.inputs), given([flags.output, ...(files.outputs ?? [])]));
  }

  warn(message: string): void {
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
    if (path === "-") {
      this.stdoutTaken = true;
      this.bar?.clear();
    }
    return this.timed(stage, () => this.files.write(path, content));
  }

  /** Adds inputs that were not known at the start, such as a model's vectors. */
  protect(inputs: string[]): void {
    this.files.protect(inputs);
  }

  /** Where the rows go: to `-o`, else to stdout, unless `--json` has that. */
  get rowsPath(): string | undefined {
    return this.flags.output ?? (this.flags.json ? undefined : "-");
  }

  /** Puts the files in place, then prints `result` under `--json`, or else what `describe` says of it. */
  async finish(
    result: { seconds?: Seconds; [key: string]: unknown },
    describe: (summary: Summary) => void,
  ): Promise<void> {
    this.files.commit();
    this.bar?.clear();
    const stream = this.stdoutTaken ? process.stderr : process.stdout;
    let text: string;
    if (this.flags.json) {
      text = `${printable(JSON.stringify({ ...result, warnings: [...this.warnings], seconds: this.seconds(result.seconds) }))}\n`;
    } else if (this.stdoutTaken && this.flags.quiet) return;
    else {
      const summary = new Summary(paint(stream));
      describe(summary);
      text = summary.toString();
    }
    stream.write(text);
  }

  private seconds({ total: _, ...stages }: Seconds = { total: 0 }): Record<string, number> {
    for (const [stage, seconds] of Object.entries(this.laps)) stages[stage] = (stages[stage] ?? 0) + seconds;
    stages.total = (performance.now() - startTime) / 1000;
    return Object.fromEntries(Object.entries(stages).map(([stage, seconds]) => [stage, Number(seconds.toFixed(3))]));
  }
}
