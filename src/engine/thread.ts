// The whole program of a worker thread. The build turns it into a string, so that no bundler has to find a file.
import { listenToStarter } from "../platform/worker.js";
import type { Reply, Request } from "./host.js";
import { Machine, type Setup } from "./machine.js";

let machine: Machine;

const send = listenToStarter((message: Setup | Request) => {
  try {
    if ("module" in message) {
      machine = Machine.start(message);
      if (message.thread > 0) machine.board.help();
      else send({} satisfies Reply);
    } else {
      const value = Reflect.apply(machine[message.method], machine, message.args);
      send({ value } satisfies Reply, value instanceof Uint8Array ? [value.buffer as ArrayBuffer] : []);
    }
  } catch (error) {
    send({ error: String(error) } satisfies Reply);
  }
});
