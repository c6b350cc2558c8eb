// A file that is written beside its place, and takes that place once it is whole.
import fs, { type Stats } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { RelvecError } from "../util/errors.js";

export function statsOf(file: string | number): Stats | undefined {
  try {
    return typeof file === "number" ? fs.fstatSync(file) : fs.statSync(file);
  } catch {
    return undefined;
  }
}

/** Where a path leads, even through a link to a file that does not exist yet. */
function targetOf(path: string): string {
  const folder = fs.realpathSync.native(dirname(path));
  const place = join(folder, basename(path));
  // Unlike lstat, this throws for a circle of links.
  fs.statSync(place, { throwIfNoEntry: false });
  const isLink = fs.lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(folder, fs.readlinkSync(place))) : place;
}

/** copyFile would change the mode of `to`, and delete it on a failure. */
function copyContent(from: string, to: string): void {
  const [input, output] = [fs.openSync(from, "r"), fs.openSync(to, "w", 0o600)];
  const buffer = Buffer.allocUnsafe(1 << 20);
  for (let length = fs.readSync(input, buffer); length; length = fs.readSync(input, buffer)) {
    fs.writeFileSync(output, buffer.subarray(0, length));
  }
  fs.closeSync(input);
  fs.closeSync(output);
}

export class Draft {
  readonly target: string;
  readonly descriptor: number;
  private readonly temporary: string;
  private readonly backup: string;
  /** Whether the old file is overwritten, since a new one could not have its owner, hard links or mount point. */
  private readonly inPlace: boolean;
  private keep = false;

  constructor(readonly path: string) {
    this.target = targetOf(path);
    const old = statsOf(this.target);
    if (old) fs.accessSync(this.target, fs.constants.W_OK);
    const stem = `.${basename(this.target).slice(0, 50)}.${Math.random().toString(36).slice(2, 10)}`;
    this.temporary = join(dirname(this.target), `${stem}.part`);
    this.backup = join(dirname(this.target), `${stem}.old`);
    this.descriptor = fs.openSync(this.temporary, "wx", old && 0o600);
    this.inPlace = old !== undefined && !this.standsFor(old);
    process.on("exit", () => this.keep || fs.rmSync(this.temporary, { force: true }));
  }

  /** Puts all the drafts in place or, if one fails, none. */
  static commit(drafts: Draft[]): void {
    const undo: (() => void)[] = [];
    for (const draft of drafts) fs.closeSync(draft.descriptor);
    let path = "";
    let failure: RelvecError | undefined;
    try {
      // Every old file goes before any new one comes, so that even a killed process leaves no mixture.
      for (const draft of drafts) {
        path = draft.path;
        if (!statsOf(draft.target)?.isFile() || (drafts.length === 1 && !draft.inPlace)) continue;
        draft.move(draft.target, draft.backup);
        undo.unshift(() => draft.move(draft.backup, draft.target));
      }
      for (const draft of drafts) {
        path = draft.path;
        draft.move(draft.temporary, draft.target);
        if (!draft.inPlace) undo.unshift(() => draft.move(draft.target, draft.temporary));
      }
    } catch (error) {
      for (const draft of drafts) draft.keep = true;
      for (const step of undo) step();
      const kept = drafts.map((draft) => `The new ${draft.path} is kept as ${draft.temporary}`).join("\n");
      failure = new RelvecError(`Cannot replace ${path} (${(error as NodeJS.ErrnoException).code}).\n${kept}`);
    }
    for (const draft of drafts) fs.rmSync(draft.backup, { force: true });
    if (failure) throw failure;
    for (const draft of drafts) fs.rmSync(draft.temporary, { force: true });
  }

  private move(from: string, to: string): void {
    if (this.inPlace) copyContent(from, to);
    else fs.renameSync(from, to);
  }

  /** Gives the draft the old file's owner and mode, and says whether it can then replace that unnoticed. */
  private standsFor({ uid, gid, mode, nlink, dev }: Stats): boolean {
    try {
      fs.fchownSync(this.descriptor, uid, gid);
      fs.fchmodSync(this.descriptor, mode);
      return nlink === 1 && dev === fs.fstatSync(this.descriptor).dev;
    } catch {
      return false;
    }
  }
}
