// The workbench, behind messages.
import { RelvecError } from "../../platform/errors.js";
import type { Reply, Request } from "./client.js";
import { Workbench } from "./workbench.js";

export function serve(port: MessagePort): void {
  const workbench = new Workbench();
  const running = new Map<number, AbortController>();
  const reply = (message: Reply): void => port.postMessage(message);
  port.onmessage = async ({ data: { id, call } }: MessageEvent<Request>) => {
    if (!call) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    const run = { signal: controller.signal, onProgress: (progress: Reply["progress"]) => reply({ id, progress }) };
    try {
      reply({ id, value: await Reflect.apply(workbench[call.method], workbench, [run, ...call.args]) });
    } catch (error) {
      reply({ id, error: error instanceof RelvecError ? error.message : `Something went wrong: ${error}` });
    }
    running.delete(id);
  };
  reply({ id: 0 });
}

if (typeof document === "undefined") serve(self as unknown as MessagePort);
