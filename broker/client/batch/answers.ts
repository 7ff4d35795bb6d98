// From a turn that has ended to the record, the row and the answer's file.

import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { type ErrorInfo, hasCode, toErrorInfo } from '../../../shared/errors.js';
import { linesOnFiles } from '../../../shared/message-files.js';
import { shortfallsOf } from '../../../shared/shortfall.js';
import type { Answer } from '../../../shared/wire/answer.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { deliver } from '../answers/delivery.js';
import { type Extract, extractPart } from '../answers/extract.js';
import { plainFileName } from '../answers/plain-name.js';
import type { Channel } from '../channel.js';
import type { RunFolder } from './folder.js';
import type { Job } from './job.js';
import type { BatchOptions } from './options.js';
import type { Version } from './record.js';
import { printOf } from './record.js';

export const fileOfAnswer = ({ id }: Version): string => `${plainFileName(id)}.md`;

export function extractFrom(
  { markdown, toolIgnored }: Answer,
  part?: Extract,
): { extracted?: string; error?: ErrorInfo } {
  try {
    return part === undefined || toolIgnored ? {} : { extracted: extractPart(markdown, part) };
  } catch (error) {
    if (!hasCode(error, 'extract_failed')) throw error;
    return { error: toErrorInfo(error) };
  }
}

/** An answer that has no text is told by its files. */
export const textOfAnswer = ({ markdown, artifacts }: Answer): string =>
  markdown.trim()
    ? markdown
    : linesOnFiles({ artifacts })
        .map((line) => `${line}\n`)
        .join('');

export class Answers {
  /** The versions whose answers have had a file. */
  private readonly filed: Set<string | undefined>;

  constructor(
    private readonly channel: Channel,
    private readonly folder: RunFolder,
    private readonly batch: BatchOptions,
    /** The rows that the input has. */
    private readonly present: Set<string>,
  ) {
    this.filed = new Set([...folder.record.written.values()].flat().map(({ of }) => of));
  }

  /** The broker has nothing to add to what is recorded. */
  isFinal({ version, checked }: Job): boolean {
    const answer = this.folder.record.outcomes.get(version.version)?.answer;
    const isSaved = (path?: string): boolean => !!path && existsSync(resolve(this.folder.dir, path));
    const isSavedElsewhere = (this.batch.save ?? checked?.options.save) !== undefined;
    return !!answer && (!checked || (answer.artifacts ?? []).every(({ path }) => isSaved(path) && !isSavedElsewhere));
  }

  /** Without a turn, or with one whose text is erased, what the folder has recorded stands. */
  async take(job: Job, turn?: Turn): Promise<void> {
    const { row, version } = job;
    const { record } = this.folder;
    if (turn) {
      const { key, state, conversationUrl, resendable, error } = turn;
      Object.assign(row, { key, state, conversationUrl, resendable, error });
    }
    try {
      const { olderAnswer } = version;
      const older =
        olderAnswer && !record.outcomes.has(version.version)
          ? ({ markdown: olderAnswer, source: 'page' } as const)
          : undefined;
      const answer = turn?.answer ? await this.withFiles(job, turn) : older;
      const outcome = answer && {
        answered: version.version,
        key: row.key,
        conversationUrl: row.conversationUrl,
        answer,
      };
      if (outcome && printOf(outcome) !== printOf(record.outcomes.get(version.version) ?? ''))
        record.add([outcome], false);
      this.show(job);
    } catch (error) {
      if (!hasCode(error, 'output_unwritable')) throw error;
      row.error = toErrorInfo(error);
    }
  }

  private async withFiles({ version, checked }: Job, turn: Turn): Promise<Answer | undefined> {
    const { dir } = this.folder;
    const { save, fetchFiles } = checked?.options ?? {};
    if (!turn.answer?.artifacts?.length || (fetchFiles === false && !save && !this.batch.save)) return turn.answer;
    const beside = join(resolve(this.batch.save ?? dir), plainFileName(version.id));
    const { answer } = await deliver(this.channel, turn, { save: save ?? beside });
    return (
      answer && {
        ...answer,
        artifacts: answer.artifacts?.map((one) => ({ ...one, path: one.path && relative(dir, one.path) })),
      }
    );
  }

  private show(job: Job): void {
    const { row, version, checked } = job;
    const outcome = this.folder.record.outcomes.get(version.version);
    if (!outcome) return;
    const { key, conversationUrl, answer } = outcome;
    const { extracted, error } = extractFrom(answer, checked?.options.extract);
    const shortfalls = shortfallsOf(answer);
    const madeFiles = answer.artifacts?.flatMap(({ path }) => (path ? resolve(this.folder.dir, path) : []));
    Object.assign(row, {
      key,
      state: error ? 'extract_failed' : shortfalls.length > 0 ? 'lossy' : 'done',
      conversationUrl,
      error,
      model: answer.model,
      lossy: answer.lossy,
      shortfalls: shortfalls.length > 0 ? shortfalls : undefined,
      madeFiles: madeFiles?.length ? madeFiles : undefined,
    });
    // A reply that passed over the row's tool is mostly a question back, which must not pass for the result.
    if (!answer.toolIgnored) row.path = this.write(job, extracted ?? textOfAnswer(answer));
  }

  private write({ version, checked }: Job, text: string): string | undefined {
    const { folder, filed } = this;
    const name = fileOfAnswer(version);
    const path = join(folder.dir, name);
    const isPresentAnswer =
      checked || (!this.present.has(version.row) && folder.record.versions.get(version.row)?.at(-1) === version);
    const wasFiled = filed.has(version.version) || !!version.olderAnswer;
    filed.add(version.version);
    if (!isPresentAnswer && !(version.olderAnswer && existsSync(path) && !folder.record.written.has(name))) {
      if (!wasFiled) folder.writeEarlier(name, text, version.version);
      return undefined;
    }
    if (wasFiled && !checked && !version.olderAnswer) return existsSync(path) ? path : undefined;
    const isEdited = wasFiled && folder.isPersons(name) && readFileSync(path, 'utf8') !== text;
    if (isEdited && checked) this.batch.onNote?.(`${path} has been edited, and is left as it is.`);
    return isEdited ? path : folder.write(name, text, version.version);
  }
}
