// Compiles assembly/ for the shell. Each assembly/modules/NAME.ts becomes src/generated/NAME.ts: its wasm and its
// kernels' signatures. Each file that it imports, assembly/PATH.ts, becomes src/generated/assembly/PATH.ts: the
// constants, enums and records (unmanaged classes) that the file exports, as the compiler has laid them out.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, posix } from "node:path";

const SETTINGS = ["asconfig.json", "scripts/kernels.js", "node_modules/assemblyscript/package.json"];
const ARRAY_TYPES = {
  bool: "Uint8Array",
  i8: "Int8Array",
  u8: "Uint8Array",
  i16: "Int16Array",
  u16: "Uint16Array",
  i32: "Int32Array",
  u32: "Uint32Array",
  usize: "Uint32Array",
  f32: "Float32Array",
  f64: "Float64Array",
};

const generatedFrom = (source) => `src/generated/${source}`;

/** An AssemblyScript file's text with that of all that it imports. */
function sourcesOf(path, found = new Map()) {
  if (found.has(path)) return found;
  found.set(path, readFileSync(path, "utf8"));
  for (const [, name] of found.get(path).matchAll(/from "(\..+)"/g))
    sourcesOf(posix.join(posix.dirname(path), `${name}.ts`), found);
  return found;
}

/** What the shell may put in a field of this type. */
function fieldType(type) {
  const target = type.getClass();
  if (target?.prototype.name === "Pointer") return `Block<${ARRAY_TYPES[target.typeArguments[0]]}> | undefined`;
  if (target) return "Block | undefined";
  return { bool: "boolean", usize: "Block | number | undefined" }[type] ?? "number";
}

/** A field that has an initialiser, which must be zero, may be left out. Those of 64-bit integers always are. */
function describeRecord(name, record) {
  const fields = [...(record.members?.values() ?? [])]
    .filter((member) => member.isField)
    .map(({ instance }) => ({
      name: instance.name,
      optional: instance.prototype.fieldDeclaration.initializer ? "?" : "",
      type: fieldType(instance.type),
      offset: instance.memoryOffset,
      array: ARRAY_TYPES[instance.type.getClass() ? "usize" : instance.type],
    }))
    .filter(({ array }) => array);
  return `export type ${name} = {
${fields.map((field) => `  ${field.name}${field.optional}: ${field.type};\n`).join("")}};
export const ${name}: RecordType<${name}> = /* @__PURE__ */ new RecordType(${record.nextMemoryOffset}, {
${fields.map((field) => `  ${field.name}: { offset: ${field.offset}, type: ${field.array} },\n`).join("")}});
`;
}

/** The TypeScript for what one file exports. `transform` is the compiler's, before it optimises. */
function describeExports(path, module, { program, binaryen }, { ClassPrototype, DecoratorFlags, Enum, Global }) {
  const constant = ({ internalName }) => {
    const global = module.getGlobal(internalName);
    const { mutable, init } = global ? binaryen.getGlobalInfo(global) : { mutable: true };
    return mutable ? undefined : binaryen.getExpressionInfo(init).value;
  };
  const described = [...(program.filesByName.get(path.replace(/\.ts$/, "")).exports ?? [])].map(([name, element]) => {
    if (element instanceof Global && typeof constant(element) === "number") {
      return `export const ${name}: number = ${constant(element)};\n`;
    }
    if (element instanceof Enum) {
      const members = [...element.members].map(([key, member]) => `  ${key}: ${constant(member)},\n`);
      return `export const ${name} = {\n${members.join("")}} as const;\n`;
    }
    if (element instanceof ClassPrototype && element.hasDecorator(DecoratorFlags.Unmanaged)) {
      if (!element.typeParameterNodes) return describeRecord(name, program.resolver.resolveClass(element, null));
    }
    return "";
  });
  const engine = posix.relative(posix.dirname(generatedFrom(path)), "src/engine");
  const imports = `import type { Block } from "${engine}/block.js";\nimport { RecordType } from "${engine}/record.js";\n`;
  const text = described.join("");
  return `// Generated from ${path}\n${text.includes("RecordType") ? imports : ""}${text}`;
}

/** Lets the engine move an instance to another thread. It comes after the optimiser, so the code stays as it is. */
function exportVariables(wasm, binaryen) {
  const module = binaryen.readBinary(wasm);
  module.setFeatures(binaryen.Features.All & ~binaryen.Features.GC);
  for (let i = 0; i < module.getNumGlobals(); i++) {
    const { name, mutable } = binaryen.getGlobalInfo(module.getGlobalByIndex(i));
    if (mutable) module.addGlobalExport(name, `$${i}`);
  }
  return module.emitBinary();
}

function describeModule(name, files) {
  const wasm = Buffer.from(files["module.wasm"]);
  const memoryImport = "\x06memory\x02";
  const type = `${name[0].toUpperCase()}${name.slice(1)}Kernels`;
  // An unmanaged class is passed as its address.
  const declarations = files["module.d.ts"].replace(/__Record\d+<\w+>|__Internref\d+/g, "number");
  const signatures = [...declarations.matchAll(/export function (.+)/g)].map(([, line]) => `  ${line}\n`);
  return `import { Kernels } from "../engine/kernels.js";

export interface ${type} {
${signatures.join("")}}

export const ${name}Kernels: Kernels<${type}> = /* @__PURE__ */ new Kernels(
  "${wasm.toString("hex")}",
  ${wasm.indexOf(memoryImport) + memoryImport.length},
);
`;
}

/** Compiles one module, unless its sources are unchanged. Returns the files that it makes. */
async function compileModule(name) {
  const [entry, target] = [`assembly/modules/${name}.ts`, `src/generated/${name}.ts`];
  const sources = sourcesOf(entry);
  const imported = [...sources.keys()].filter((path) => path !== entry);
  const outputs = [target, ...imported.map(generatedFrom)];
  const inputs = [...sources.values(), ...SETTINGS.map((path) => readFileSync(path, "utf8"))];
  const stamp = `// Generated from ${entry}, ${createHash("sha1").update(inputs.join()).digest("hex")}\n`;
  if (outputs.every(existsSync) && readFileSync(target, "utf8").startsWith(stamp)) return outputs;

  const [asc, compiler] = [await import("assemblyscript/asc"), await import("assemblyscript")];
  const files = {};
  class Describer {
    afterCompile(module) {
      for (const path of imported) files[path] = describeExports(path, module, this, compiler);
    }
  }
  const { error } = await asc.main([entry, "--outFile", "module.wasm", "--bindings", "raw"], {
    stderr: process.stderr,
    transforms: [Describer],
    writeFile: (path, contents) => {
      files[basename(path)] = contents;
    },
  });
  if (error) throw error;
  files["module.wasm"] = exportVariables(files["module.wasm"], (await import("assemblyscript/binaryen")).default);
  for (const path of imported) {
    mkdirSync(dirname(generatedFrom(path)), { recursive: true });
    writeFileSync(generatedFrom(path), files[path]);
  }
  writeFileSync(target, stamp + describeModule(name, files));
  return outputs;
}

/** Brings every module up to date, and returns the files that they make. */
export async function compileKernels() {
  const outputs = [];
  for (const file of readdirSync("assembly/modules")) outputs.push(...(await compileModule(basename(file, ".ts"))));
  return outputs;
}
