// From files and folders to open documents.
import type { Run } from "../../engine/run.js";
import { filesUnder, isSameFile } from "../../platform/folder.js";
import { type OpenSource, openSource, type Source } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import { isFolder, localPath } from "../../vectors/paths.js";

export interface DocumentFile {
  source: Source;
  /** It was found in a folder, so it is passed over if it is no document. */
  listed: boolean;
}

/** Text that is not prose. Earlier results are among these. */
const DATA = /\.([ct]sv|json|x?html?|xml|svg|rtf|ttl|nt|nq|owl|rdf|obo|ya?ml|css|js|ipynb)(\.gz)?$/i;
const MOST_NAMED = 20;
const PEEK_BYTES = 4096;

/** Replaces each folder with the files under it, but for `except`. */
export function listDocuments(sources: readonly Source[], passOver: (name: string) => void, except?: unknown) {
  const excepted = localPath(except);
  return sources.flatMap((source): DocumentFile[] => {
    const folder = isFolder(source) && localPath(source);
    if (!folder) return [{ source, listed: false }];
    return filesUnder(folder, passOver).flatMap((path) => {
      if (excepted && isSameFile(path, excepted)) return [];
      if (DATA.test(path)) passOver(path);
      return DATA.test(path) ? [] : { source: path, listed: true };
    });
  });
}

async function isBinary(source: OpenSource): Promise<boolean> {
  const start = await source.peek(PEEK_BYTES);
  // A PDF may hold no zero byte. UTF-16 does, and its reader says what to do about that.
  const magic = String.fromCharCode(...start.subarray(0, 5));
  return magic === "%PDF-" || (start.includes(0) && !/^(\xff\xfe|\xfe\xff)/.test(magic));
}

/** Yields what `read` makes of each document in turn. What cannot be read ends the job, unless a folder brought it. */
export async function* readDocuments<T>(
  sources: readonly Source[],
  read: (document: OpenSource) => AsyncIterable<T>,
  run: Run,
  except?: unknown,
): AsyncGenerator<T> {
  const passed: string[] = [];
  const files = listDocuments(sources, (name) => passed.push(name), except);
  let finished = 0;
  for (const [index, { source, listed }] of files.entries()) {
    let document: OpenSource | undefined;
    try {
      document = await openSource(source, run.options.signal);
      if (await isBinary(document)) {
        if (!listed)
          throw new RelvecError(
            `${document.name} is binary, and not UTF-8 text. Give plain or gzipped text; pdftotext and pandoc make it from PDF and Word files.`,
          );
        passed.push(document.name);
        continue;
      }
      for await (const item of read(document)) {
        run.towards((index + document.fraction()) / files.length);
        yield item;
        await run.poll();
      }
      finished++;
    } catch (error) {
      if (!listed || !(error instanceof RelvecError)) throw error;
      run.warn(`${error.message} The rest of that file was passed over.`);
    } finally {
      await document?.close();
    }
  }
  if (passed.length) {
    const names = [...passed.sort().slice(0, MOST_NAMED), ...(passed.length > MOST_NAMED ? ["…"] : [])];
    run.warn(`Passed over ${count(passed.length, "file")} with no plain text: ${names.join(", ")}.`);
  }
  if (!finished) throw new RelvecError("Found no document to read. Give text, Markdown or JSON Lines files.");
}
