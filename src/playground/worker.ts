// The workbench, behind messages.

import { RelvecError } from "../util/errors.js";
import { asksForColumns, withControls } from "./controls.js";
import type { PageMessage, WorkbenchMessage } from "./messages.js";
import { Workbench } from "./workbench.js";

export function serve(port: MessagePort): void {
  const workbench = new Workbench();
  const running = new Map<number, AbortController>();
  const reply = (message: WorkbenchMessage): void => port.postMessage(message);
  port.onmessage = async ({ data: { id, call } }: MessageEvent<PageMessage>) => {
    if (!call) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    const run = {
      signal: controller.signal,
      onProgress: (progress: WorkbenchMessage["progress"]) => reply({ id, progress }),
    };
    try {
      const value = await Reflect.apply(workbench[call.operation], workbench, [run, ...call.args]);
      if (value?.warnings) value.warnings = value.warnings.map(withControls);
      reply({ id, value });
    } catch (error) {
      const message = error instanceof RelvecError ? error.message : `Something went wrong: ${error}`;
      reply({ id, error: withControls(message), asksForColumns: asksForColumns(message) });
    }
    running.delete(id);
  };
  reply({ id: 0 });
}

if (typeof document === "undefined") serve(self as unknown as MessagePort);
