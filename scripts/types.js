// Writes dist/types: one file with the public types and all that they refer to, and one that picks relvec/predict's.
import { execSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";

const ALL = "dist/declarations";

export function writeTypes() {
  rmSync("dist/types", { recursive: true, force: true });
  execSync(`npx tsc --stripInternal --outDir ${ALL}`, { stdio: ["ignore", 2, 2] });
  // With no DOM, so that a public type which needs one fails here and not in a user's project.
  const compilerOptions = { module: "nodenext", lib: ["es2023"], types: ["node"], strict: true };
  const config = ExtractorConfig.prepare({
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: resolve(ALL, "index.d.ts"),
      compiler: { overrideTsconfig: { compilerOptions, files: [`${ALL}/index.d.ts`] } },
      dtsRollup: { enabled: true, untrimmedFilePath: resolve("dist/types/index.d.ts") },
      newlineKind: "lf",
    },
  });
  if (!Extractor.invoke(config, { localBuild: true }).succeeded) throw new Error("The public types have errors.");
  const predict = readFileSync(`${ALL}/predict.d.ts`, "utf8");
  writeFileSync("dist/types/predict.d.ts", predict.replace(/from ".+"/g, 'from "./index.js"'));
  rmSync(ALL, { recursive: true });
}
