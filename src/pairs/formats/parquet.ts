import {
  type AsyncBuffer,
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
} from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { type OpenSource, readRest } from "../../platform/source.js";
import { RelvecError } from "../../util/errors.js";
import { count } from "../../util/text.js";
import { ExactNumber } from "../json-text.js";
import { inBatches, type Records } from "../pair.js";
import { type Fields, isFields } from "./documents.js";

/** A row group is decoded whole. pandas, Polars and Spark write groups of at most a million rows or 128 MiB. */
const MAX_GROUP_MIB = 1024;
const MAX_GROUP_VALUES = 50_000_000;
/** A run of one value takes a few bytes whatever its length, so a small file could stand for any number of rows. */
const MAX_ROWS_PER_BYTE = 20;
const FREE_ROWS = 1_000_000;
const MAX_EXPANSION = 1000;
const FREE_BYTES = 32 << 20;

async function openBuffer(source: OpenSource): Promise<AsyncBuffer> {
  const { size, readAt } = source;
  if (size && readAt) {
    return { byteLength: size, slice: async (start, end = size) => (await readAt(start, end - start)).slice().buffer };
  }
  return (await readRest(source)).buffer;
}

function checkSize({ row_groups: groups }: FileMetaData, bytes: number, name: string): void {
  const tooLarge = (limit: string, advice: string) =>
    new RelvecError(`${name} is past the limit of ${limit}. ${advice}.`);
  const sum = (numbers: bigint[]): number => numbers.reduce((total, n) => total + Math.abs(Number(n)), 0);
  if (sum(groups.map((group) => group.num_rows)) > FREE_ROWS + MAX_ROWS_PER_BYTE * bytes) {
    throw tooLarge(`${MAX_ROWS_PER_BYTE} rows to a byte`, "If you trust it, export it as TSV");
  }
  for (const { columns } of groups) {
    const advice = "Write it with smaller row groups, or with only the columns that you need";
    const size = sum(columns.map(({ meta_data }) => meta_data?.total_uncompressed_size ?? 0n));
    if (size > FREE_BYTES + MAX_EXPANSION * bytes)
      throw tooLarge(`expanding ${count(MAX_EXPANSION)} times`, "If you trust it, export it as TSV");
    if (size > MAX_GROUP_MIB << 20) {
      throw tooLarge(`${count(MAX_GROUP_MIB)} MiB in a row group`, advice);
    }
    if (sum(columns.map(({ meta_data }) => meta_data?.num_values ?? 0n)) > MAX_GROUP_VALUES) {
      throw tooLarge(`${count(MAX_GROUP_VALUES)} values in a row group`, advice);
    }
  }
}

/** The decoder allocates what each page claims, so the pages must stay within the totals that were checked. */
async function checkPages(file: AsyncBuffer, column: ColumnMetaData): Promise<void> {
  const start = Number(column.dictionary_page_offset || column.data_page_offset);
  const reader = {
    view: new DataView(await file.slice(start, start + Number(column.total_compressed_size))),
    offset: 0,
  };
  let [bytes, values] = [Number(column.total_uncompressed_size), Number(column.num_values)];
  while (reader.offset < reader.view.byteLength - 1 && values > 0) {
    const page = parquetHeader(reader);
    const held = (page.data_page_header ?? page.data_page_header_v2)?.num_values ?? 0;
    const entries = page.dictionary_page_header?.num_values ?? 0;
    bytes -= page.uncompressed_page_size;
    values -= held;
    const v2 = page.data_page_header_v2;
    const levels = v2 ? v2.definition_levels_byte_length + v2.repetition_levels_byte_length : 0;
    const sizes = [levels, bytes, values, held, page.uncompressed_page_size - entries, page.compressed_page_size];
    if (!sizes.every((size) => size >= 0)) throw new Error("a page is larger than its column");
    reader.offset += page.compressed_page_size;
  }
}

/** A value as JSON would have given it. */
function plainValue(value: unknown): unknown {
  if (typeof value === "bigint")
    return Number.isSafeInteger(Number(value)) ? Number(value) : new ExactNumber(String(value));
  if (typeof value !== "object") return Number.isNaN(value) ? null : value;
  if (value instanceof Date) return value.toJSON()?.replace("T00:00:00.000Z", "");
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], plainValue);
  if (isFields(value)) for (const key of Object.keys(value)) value[key] = plainValue(value[key]);
  return value;
}

/** Reads one row group at a time. */
export async function* parquetRecords(source: OpenSource): AsyncGenerator<Records> {
  const { name } = source;
  const damaged =
    (place: string) =>
    (cause: unknown): never => {
      if (cause instanceof RelvecError || (cause as Error)?.name === "AbortError") throw cause;
      throw new RelvecError(
        `${name} is a Parquet file that is cut short, damaged or encrypted, ${place}. Fetch or write it again.`,
        { cause },
      );
    };
  const file = await openBuffer(source);
  const metadata = await parquetMetadataAsync(file).catch(damaged("at its end"));
  checkSize(metadata, file.byteLength, name);
  const codecs = metadata.row_groups.flatMap(({ columns }) => columns.map(({ meta_data }) => meta_data?.codec));
  const builtIn = codecs.every((codec) => codec === "SNAPPY" || codec === "UNCOMPRESSED");
  const compressors = builtIn ? undefined : (await import("hyparquet-compressors")).compressors;
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = rowStart + Number(group.num_rows);
    const fail = damaged(`in rows ${count(rowStart + 1)} to ${count(rowEnd)}`);
    for (const { meta_data } of group.columns) await checkPages(file, meta_data as ColumnMetaData).catch(fail);
    const rows: Fields[] = await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }).catch(fail);
    if (rows.length !== rowEnd - rowStart) fail(undefined);
    yield* inBatches(rows.map(plainValue), "row", rowStart);
    rowStart = rowEnd;
  }
}
