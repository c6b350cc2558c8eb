// The whole program of a worker thread. The build turns it into a string, so that no bundler has to find a file.
import { collectSoon } from "../platform/runtime.js";
import { listenToStarter } from "../platform/worker.js";
import type { HostReply, HostRequest } from "./host.js";
import { Instance, type ThreadSetup } from "./instance.js";

let instance: Instance;

const send = listenToStarter((message: ThreadSetup | HostRequest) => {
  try {
    if ("module" in message) {
      if (message.thread > 0) {
        // A helper may serve another job next, and must not hold on to this one's memory.
        Instance.start(message).queue.help();
        return collectSoon();
      }
      instance = Instance.start(message);
      send({} satisfies HostReply);
    } else {
      const value = Reflect.apply(instance[message.operation], instance, message.args);
      send({ value } satisfies HostReply, value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : []);
    }
  } catch (error) {
    send({ error: String(error) } satisfies HostReply);
  }
});
