// What the page and the workbench say to each other.
import type { Progress } from "../engine/run.js";
import type { Workbench } from "./workbench.js";

export type Operation = keyof Workbench;
export type OperationArguments<M extends Operation> =
  Parameters<Workbench[M]> extends [unknown, ...infer Rest] ? Rest : never;
export type OperationResult<M extends Operation> = Awaited<ReturnType<Workbench[M]>>;

/** Without a `call`, it cancels the call of that id. */
export interface PageMessage {
  id: number;
  call?: { operation: Operation; args: unknown[] };
}

/** The first says only that the workbench is there. */
export interface WorkbenchMessage {
  id: number;
  progress?: Progress;
  value?: unknown;
  error?: string;
  /** Whether another choice of columns could mend the error. */
  asksForColumns?: boolean;
}
