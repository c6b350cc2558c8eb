import type { AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { RelvecError, wholeNumber } from "../../util/errors.js";
import { number } from "../options.js";
import { serveFolder } from "../server.js";
import { paint, printable } from "../terminal.js";

const USUAL_PORT = 7358;
/** From this command's chunk in dist/cli. */
const FOLDER = new URL("../playground/", import.meta.url);

export function define(command: Command): void {
  command
    .option("--port <n>", `the port, or 0 for any that is free (default: ${USUAL_PORT}, if it is free)`, number)
    .option("--folder", "print the folder of the page's files, to copy to a static host, and exit")
    .addHelpText("after", '\nExamples:\n  relvec playground\n  cp -r "$(relvec playground --folder)" public/relvec')
    .action(run);
}

async function run({ port, folder }: { port?: number; folder?: boolean }): Promise<void> {
  if (folder) return console.log(printable(fileURLToPath(FOLDER)));
  const server = await serveFolder(FOLDER, wholeNumber("--port", port ?? USUAL_PORT, 0, 65535)).catch((error) => {
    if (error.syscall !== "listen") throw error;
    if (port === undefined) return serveFolder(FOLDER, 0);
    const cause = error.code === "EADDRINUSE" ? "is in use" : `cannot be used (${error.code})`;
    throw new RelvecError(`Port ${port} ${cause}. Choose another with --port, or leave that out.`);
  });
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  console.log(`The playground is at ${paint(process.stdout).cyan(address)}`);
  console.error(paint(process.stderr).dim("Only this computer can reach it. Ctrl+C stops it."));
}
