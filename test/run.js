// Runs uvu on the test files whose paths match the argument (default: every *.test.ts).
// uvu exits 0 when a hook throws, a suite is never run, `.only` is left in or no file matches; this does not.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";

const [pattern = "", suffix = "test", folder = "test"] = process.argv.slice(2);
const wanted = `(${pattern}).*\\.${suffix}\\.ts$`;
const files = readdirSync(folder, { recursive: true }).filter((file) => new RegExp(wanted, "i").test(file));

const args = ["--import", "tsx", "node_modules/uvu/bin.js", folder, wanted];
const uvu = spawn(process.execPath, args, {
  stdio: ["ignore", "pipe", "inherit"],
  env: { ...process.env, NO_COLOR: 1 },
});
let output = "";
uvu.stdout.setEncoding("utf8").on("data", (text) => {
  output += text;
  process.stdout.write(text);
});
const [code] = await once(uvu, "close");

const figure = (name) => Number(output.match(new RegExp(`^ {2}${name}: +(\\d+)`, "m"))?.[1] ?? 0);
const faults = [];
for (const file of files) {
  const source = readFileSync(`${folder}/${file}`, "utf8");
  const suites = [...source.matchAll(/(\w+) = suite\b/g)].map(([, name]) => name);
  for (const name of suites.length ? suites : ["test"]) {
    if (!new RegExp(`^ *${name}\\.run\\(\\);`, "m").test(source)) faults.push(`${file} never calls ${name}.run()`);
  }
}
if (figure("Skipped")) faults.push("tests were skipped: look for .only and .skip");
if (!figure("Total")) faults.push("no test ran to the end");
const failed = Math.max(figure("Total") - figure("Passed") + faults.length, code === 0 ? 0 : 1);
for (const fault of faults) console.log(fault);
console.log(`${figure("Passed")} passed, ${failed} failed`);
process.exitCode = failed ? 1 : 0;
