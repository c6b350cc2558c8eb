import { spawn } from "node:child_process";
import { once } from "node:events";
import { CLI } from "./cli.js";

/** Runs `relvec playground` on a free port until `close`. */
export async function startPlayground() {
  const child = spawn(process.execPath, [CLI, "playground", "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  const close = () => child.kill();
  process.on("exit", close);
  const [line] = await once(child.stdout, "data");
  return { url: String(line).match(/http:\S+/)[0], close };
}
