import { existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { numbered } from '../../file-names.js';
import { checkOutputFolder, writeOutputFile } from '../answers/output-file.js';
import { printOf, RunRecord, type Written } from './record.js';

/** For the answers that newer ones have replaced. */
const EARLIER = 'earlier';

/** A run's folder. It replaces only files that the run wrote and that no one has changed. */
export class RunFolder {
  readonly dir: string;
  readonly record: RunRecord;

  constructor(out: string, isDry: boolean) {
    if (typeof out !== 'string' || !out) throw new TabtetherError('invalid_request', 'A batch needs an out folder.');
    this.dir = resolve(out);
    checkOutputFolder(this.dir);
    this.record = new RunRecord(this.dir, isDry);
  }

  /** Someone else's file, or one of ours that someone has changed. */
  isPersons(name: string): boolean {
    const print = this.printOfFile(name);
    return print !== undefined && !this.writtenAs(name, print);
  }

  /** Gives the path that has the text: that of `name`, or the next beside it if that is a person's. `of` is an answer's version. */
  write(name: string, text: string, of?: string): string {
    const print = printOf(Buffer.from(text));
    for (let copy = 1; ; copy++) {
      const wrote = numbered(name, copy);
      const [path, found] = [join(this.dir, wrote), this.printOfFile(wrote)];
      const ours = found === undefined ? undefined : this.writtenAs(wrote, found);
      const isAnothersName = copy > 1 && this.record.rowsById.has(basename(wrote, '.md').toLowerCase());
      if (isAnothersName || (found !== undefined && found !== print && !ours)) continue;
      if (ours?.of !== of || found !== print || !ours) this.record.add([{ wrote, print, of }], false);
      if (found === print) return path;
      if (ours && ours.of !== of) this.setAside(wrote);
      writeOutputFile(path, text);
      return path;
    }
  }

  /** Writes an answer that is not its row's present one. */
  writeEarlier(name: string, text: string, of: string): void {
    mkdirSync(join(this.dir, EARLIER), { recursive: true });
    const path = this.freeEarlierPath(name);
    writeOutputFile(path, text);
    this.record.add([{ wrote: `${EARLIER}/${basename(path)}`, print: printOf(Buffer.from(text)), of }], false);
  }

  setAside(name: string): void {
    mkdirSync(join(this.dir, EARLIER), { recursive: true });
    // Another run may have moved it just now.
    if (existsSync(join(this.dir, name))) renameSync(join(this.dir, name), this.freeEarlierPath(name));
  }

  /** One that a spreadsheet holds open stays, and counts as a person's from then on. */
  setAsideIfFree(name: string): void {
    try {
      this.setAside(name);
    } catch (error) {
      if (!['EBUSY', 'EPERM', 'EACCES'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  }

  private freeEarlierPath(name: string): string {
    for (let copy = 1; ; copy++) {
      const path = join(this.dir, EARLIER, numbered(name, copy));
      if (!existsSync(path)) return path;
    }
  }

  private printOfFile(name: string): string | undefined {
    const path = join(this.dir, name);
    return existsSync(path) ? printOf(readFileSync(path)) : undefined;
  }

  private writtenAs(name: string, print: string): Written | undefined {
    const find = () => this.record.written.get(name)?.findLast((written) => written.print === print);
    if (!find()) this.record.refresh();
    return find();
  }
}
