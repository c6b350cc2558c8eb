// Times the reading of RDF/XML beside rdflib, and measures the memory that reified statements take.
// Arguments are more RDF/XML files to time. PYTHON names an interpreter with rdflib, if not that of setup.sh.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createWriteStream } from "node:fs";
import { basename, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { Random } from "../src/util/random.js";
import { HOME, wordFor } from "./inputs.js";
import { SCRATCH } from "./runners.js";
import { markdownTable } from "./table.js";

const CLASSES = 20_000;
/** The size of AI-KG. */
const [STATEMENTS, ENTITIES, PAPERS] = [2_200_000, 820_000, 330_000];
const SPACES = Object.entries({
  rdf: "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
  rdfs: "http://www.w3.org/2000/01/rdf-schema#",
  owl: "http://www.w3.org/2002/07/owl#",
  prov: "http://www.w3.org/ns/prov#",
  kg: "http://example.org/knowledge-graph/resource/",
});
const READ = `
  const { readPairs } = await import(${JSON.stringify(new URL("../dist/index.js", import.meta.url))});
  const [start, before] = [performance.now(), process.cpuUsage()];
  const edges = (await readPairs(process.argv[1])).length;
  const { user, system } = process.cpuUsage(before);
  const [seconds, megabytes] = [(performance.now() - start) / 1000, process.resourceUsage().maxRSS / 1024];
  console.log(JSON.stringify({ seconds, cpu: (user + system) / 1e6, megabytes, edges }));`;

type Outcome = Record<"seconds" | "cpu" | "megabytes" | "edges", number>;

const random = new Random(1);
const nameOf = (index: number): string => `${wordFor(index)}_${wordFor(index % 997)}`;

function* ontology(): Generator<string> {
  const iri = (index: number): string => `http://example.org/onto/T_${index}`;
  yield `<rdf:RDF ${SPACES.map(([prefix, space]) => `xmlns:${prefix}="${space}"`).join(" ")}>\n`;
  for (let i = 1; i <= CLASSES; i++) {
    yield `<owl:Class rdf:about="${iri(i)}">
  <rdfs:label>${nameOf(i)}</rdfs:label>
  <rdfs:comment>A kind of ${nameOf(i + 1)} that is a part of some ${nameOf(i + 2)}.</rdfs:comment>
  <rdfs:subClassOf rdf:resource="${iri(random.below(i))}"/>
  <rdfs:subClassOf><owl:Restriction>
    <owl:onProperty rdf:resource="http://example.org/onto/partOf"/>
    <owl:someValuesFrom rdf:resource="${iri(random.below(i))}"/>
  </owl:Restriction></rdfs:subClassOf>
</owl:Class>\n`;
  }
  yield "</rdf:RDF>\n";
}

function* statements(): Generator<string> {
  yield SPACES.map(([prefix, space]) => `@prefix ${prefix}: <${space}> .\n`).join("");
  for (let i = 0; i < STATEMENTS; i++) {
    yield `kg:statement_${i} a rdf:Statement ; kg:hasSupport 2 ;
  prov:wasDerivedFrom kg:paper_${random.below(PAPERS)}, kg:paper_${random.below(PAPERS)} ;
  rdf:object kg:${nameOf(random.below(ENTITIES))} ; rdf:predicate kg:${wordFor(i % 27)} ;
  rdf:subject kg:${nameOf(i % ENTITIES)} .\n`;
  }
}

async function write(name: string, content: Iterable<string>): Promise<string> {
  await pipeline(content, createWriteStream(join(SCRATCH, name)));
  return join(SCRATCH, name);
}

const run = (program: string, args: string[]): Outcome => JSON.parse(execFileSync(program, args, { encoding: "utf8" }));
const relvec = (file: string): Outcome => run(process.execPath, ["--input-type=module", "-e", READ, file]);
const python = process.env.PYTHON ?? join(HOME, "env/bin/python");
const rdflib = (file: string) => run(python, [fileURLToPath(new URL("peers/read_rdf.py", import.meta.url)), file]);
const show = ({ seconds, cpu, megabytes }: Outcome): string =>
  `${seconds.toFixed(2)} s (CPU ${cpu.toFixed(2)} s), ${Math.round(megabytes)} MB`;

const rows: string[][] = [];
const generated = await write(`${CLASSES}-classes.owl`, ontology());
for (const file of [generated, ...process.argv.slice(2)]) {
  const [ours, theirs] = [relvec(file), rdflib(file)];
  if (file === generated) assert.deepEqual([ours.edges, theirs.edges], [2 * CLASSES, 2 * CLASSES]);
  rows.push([basename(file), show(ours), show(theirs), `${(theirs.seconds / ours.seconds).toFixed(1)}×`]);
}
const reified = relvec(await write("statements.ttl", statements()));
assert.equal(reified.edges, STATEMENTS);
rows.push([`${STATEMENTS} reified statements in Turtle`, show(reified), "", ""]);
console.log(markdownTable(["Input", "relvec", "rdflib", "Ratio"], rows));
