import { SingleBar } from "cli-progress";
import type { Progress } from "../engine/run.js";
import { printable } from "./terminal.js";

/** A stage that ends sooner than this shows no bar. */
const DELAY_MS = 200;

/** One line on stderr for the current stage. It is silent unless stderr is a terminal. */
export class ProgressBar {
  private readonly bar = new SingleBar({
    format: "{stage} {bar} {percentage}%  {left}  {detail}",
    barsize: 24,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
  });
  private stage = "";
  private start = 0;

  show({ stage, fraction, detail = "" }: Progress): void {
    if (stage !== this.stage || fraction === 0) [this.stage, this.start] = [stage, performance.now()];
    const ms = performance.now() - this.start;
    if (!this.bar.isActive && ms < DELAY_MS) return;
    const seconds = Math.ceil((ms / 1000) * (1 / fraction - 1));
    const time = seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
    const payload = { stage, detail: printable(detail), left: fraction > 0.01 && ms >= DELAY_MS ? `${time} left` : "" };
    if (this.bar.isActive) this.bar.update(fraction, payload);
    else this.bar.start(1, fraction, payload);
  }

  clear(): void {
    this.bar.stop();
  }
}
