import type { Engine } from "../../engine/engine.js";
import { History } from "../../generated/assembly/logistic/lbfgs.js";
import type { LogisticKernels } from "../../generated/logistic.js";
import { RelvecError } from "../../util/errors.js";
import type { Objective, Vector } from "./objective.js";
import type { Preconditioner } from "./preconditioner.js";

const HISTORY = 20;
/** The search ends when this many iterations together gain less than TOLERANCE of the loss. */
const WINDOW = 4;
const TOLERANCE = 1e-4;
const MOST_BACKTRACKS = 20;
/** The iterations before which the preconditioner is fitted to the curvature. */
const UPDATES = [0, 2, 8];

export interface Minimum {
  parameters: Vector;
  /** At the start, and after each iteration. */
  losses: number[];
  converged: boolean;
}

/** Minimises a convex objective from `start`, which it overwrites, by preconditioned L-BFGS. */
export async function minimise(
  engine: Engine<LogisticKernels>,
  { evaluate }: Objective,
  preconditioner: Preconditioner,
  start: Vector,
  mostIterations: number,
): Promise<Minimum> {
  const n = start.length;
  const vector = (length = n): Vector => engine.alloc(Float32Array, length);
  let [x, gradient, nextX, nextGradient] = [start, vector(), vector(), vector()];
  const [direction, steps, changes] = [vector(), vector(HISTORY * n), vector(HISTORY * n)];
  const [curvatures, alphas] = [vector(HISTORY), vector(HISTORY)];
  const history = await engine.putRecords(History, { size: HISTORY, n, steps, changes, curvatures, alphas });
  const losses = [await evaluate(x, gradient)];
  const end = (converged: boolean): Minimum => ({ parameters: x, losses, converged });
  let gamma = 1;

  for (let iteration = 0; iteration < mostIterations; iteration++) {
    const loss = losses[iteration];
    if (UPDATES.includes(iteration)) await preconditioner.update(x);
    await engine.call("firstLoop", direction, gradient, history, iteration);
    await preconditioner.apply(direction);
    const slope = await engine.call("secondLoop", direction, gamma, gradient, history, iteration);
    if (!Number.isFinite(loss + slope)) {
      throw new RelvecError("The loss is not a finite number. The vectors' values are too large: scale them down.");
    }
    // Below this, a gain is lost in rounding.
    if (-slope < 1e-6 * loss) return end(true);

    let [step, nextLoss] = [1, loss];
    for (let tries = 0; ; tries++) {
      const settled = -slope < TOLERANCE * loss;
      if (tries === (settled ? 2 : MOST_BACKTRACKS)) return end(settled);
      await engine.call("combine", nextX, x, step, direction, n);
      nextLoss = await evaluate(nextX, nextGradient);
      if (nextLoss <= loss + 1e-4 * step * slope) break;
      // To the minimum of the parabola through what is known.
      step *= Math.max(0.1, (-slope * step) / (2 * (nextLoss - loss - slope * step)) || 0);
    }
    const [s, y] = [steps, changes].map((ring) => ring.subarray((iteration % HISTORY) * n));
    await engine.call("combine", s, nextX, -1, x, n);
    await engine.call("combine", y, nextGradient, -1, gradient, n);
    [x, nextX, gradient, nextGradient] = [nextX, x, nextGradient, gradient];
    losses.push(nextLoss);

    const gain = (losses.at(-1 - WINDOW) ?? Infinity) - nextLoss;
    const curvature = await engine.call("dot", s, y, n);
    if (gain < TOLERANCE * nextLoss || curvature <= 0) return end(true);
    await engine.call("combine", direction, y, 0, y, n);
    await preconditioner.apply(direction);
    gamma = curvature / (await engine.call("dot", direction, y, n));

    // Gains shrink about geometrically. This shows only on the progress bar.
    const fraction = Math.max(Math.log(gain / nextLoss) / Math.log(TOLERANCE), iteration / mostIterations);
    engine.run.towards(fraction);
    engine.run.detail = `loss ${nextLoss.toFixed(4)}`;
  }
  return end(false);
}
