import { relative, resolve } from 'node:path';
import { parseTypedConversation } from '../../../../shared/identity.js';
import type { Check } from '../../../../shared/wire/page-reports.js';
import { checkOutputFile, writeOutputFile } from '../../../client/answers/output-file.js';
import { broken, ok } from '../../doctor/checks.js';
import { examine } from '../../doctor/index.js';
import { scrubber } from '../../doctor/privacy.js';
import { EXIT } from '../exit-codes.js';
import type { Output } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';

const CAPTURE_FILE = 'tabtether-capture.html';
const SEND_TIMEOUT_MS = 120_000;
const STATUS_STYLES = { ok: 'green', broken: 'red', skipped: 'dim' } as const;

interface DoctorFlags {
  conversation?: string;
  account?: string;
  capture?: string | true;
  send?: boolean;
  timeout?: number;
}

function checksView(checks: Check[]): Text {
  // Later faults mostly follow from the first. But no step, not even `setup`, works past a broker that does not.
  const faults = checks.filter(({ status }) => status === 'broken');
  const cause = faults.find(({ name }) => name === 'broker') ?? faults[0];
  const rows = checks.map(({ name, status, detail }) => [styled(STATUS_STYLES[status], status), name, detail]);
  return [
    table(rows),
    cause
      ? ['\n', styled('bold', 'To mend:'), `\n  ${cause.name}: ${cause.fix ?? cause.detail}\n`]
      : '\nNothing is broken.\n',
  ];
}

export async function doctor(output: Output, flags: DoctorFlags): Promise<void> {
  const { conversation, account, timeout: timeoutMs = SEND_TIMEOUT_MS } = flags;
  if (conversation !== undefined) parseTypedConversation(conversation);
  const path = flags.capture === true ? CAPTURE_FILE : flags.capture;
  if (path !== undefined) checkOutputFile(path);
  output.progress.show('checking');
  const onProgress = (state: string): void => output.progress.show(state);
  const send = flags.send ? { timeoutMs, signal: output.interruption(), onProgress } : undefined;
  const { checks, capture, system, personal } = await examine({
    conversation,
    account,
    capture: path !== undefined,
    send,
  });
  const scrub = scrubber(personal);

  let captureFile: string | undefined;
  if (path !== undefined && capture !== undefined) {
    const file = resolve(path);
    writeOutputFile(file, capture);
    checks.push(ok('capture', `The page's structure is in ${file}`));
    // A program can open either, and the second names no folder of the person's.
    captureFile = scrub(file) === file ? file : scrub(relative('.', file));
  } else if (path !== undefined) {
    checks.push(broken('capture', 'No page could be captured.', 'Mend the rest first.'));
  }
  const isWell = checks.every(({ status }) => status !== 'broken');
  process.exitCode = isWell ? EXIT.ok : EXIT.other;
  // The JSON is made to be pasted into a bug report. The table is for the person, and keeps their paths.
  const shareable = checks.map((check) => ({
    ...check,
    detail: scrub(check.detail),
    fix: check.fix && scrub(check.fix),
  }));
  output.result({ ok: isWell, system, checks: shareable, captureFile, capture }, () => checksView(checks));
}
