import { resolve } from 'node:path';
import { type ErrorInfo, toErrorInfo } from '../../../../shared/errors.js';
import { parseTypedConversation } from '../../../../shared/identity.js';
import type { Check } from '../../../../shared/wire/page-reports.js';
import { checkInstallation } from '../../../setup/index.js';
import { EXIT } from '../exit-codes.js';
import { checkOutputFile, writeOutputFile } from '../output-file.js';
import type { Output } from '../terminal/output.js';
import { styled, type Text } from '../terminal/screen.js';
import { table } from '../terminal/table.js';
import { withClient } from '../with-client.js';

const CAPTURE_FILE = 'tabtether-capture.html';
const STATUS_STYLES = { ok: 'green', broken: 'red', skipped: 'dim' } as const;

interface DoctorFlags {
  conversation?: string;
  account?: string;
  capture?: string | true;
}

interface Findings {
  checks: Check[];
  capture?: string;
}

function broken(name: string, { code, message, fix }: ErrorInfo): Check {
  return { name: code === 'config_invalid' ? 'config' : name, status: 'broken', detail: message, fix };
}

/** A part that cannot be reached is a finding, not the end of the report. */
function orBroken(name: string, findings: Promise<Findings>): Promise<Findings> {
  return findings.catch((error: unknown) => ({ checks: [broken(name, toErrorInfo(error))] }));
}

function checkRunningParts({ conversation, account, capture }: DoctorFlags): Promise<Findings> {
  return withClient(async (client) => {
    const { brokerPid, build, configError } = await client.status();
    const own: Check[] = [
      { name: 'broker', status: 'ok', detail: `Version ${build} runs as pid ${brokerPid}.` },
      configError ? broken('config', configError) : { name: 'config', status: 'ok', detail: 'The settings are valid.' },
    ];
    const found = await orBroken('browser', client.diagnose({ conversation, account, capture: capture !== undefined }));
    const notRepeated = own.filter(({ name }) => !found.checks.some((check) => check.name === name));
    return { ...found, checks: [...notRepeated, ...found.checks] };
  });
}

function checksView(checks: Check[]): Text {
  const faults = checks.filter(({ status }) => status === 'broken');
  const rows = checks.map(({ name, status, detail }) => [styled(STATUS_STYLES[status], status), name, detail]);
  return [
    table(rows),
    faults.length === 0 ? '\nNothing is broken.\n' : ['\n', styled('bold', 'To mend:'), '\n'],
    faults.map(({ name, detail, fix }) => `  ${name}: ${fix ?? detail}\n`),
  ];
}

export async function doctor(output: Output, flags: DoctorFlags): Promise<void> {
  if (flags.conversation !== undefined) parseTypedConversation(flags.conversation);
  const path = flags.capture === true ? CAPTURE_FILE : flags.capture;
  if (path !== undefined) checkOutputFile(path);
  output.progress.show('checking');
  const installed = await orBroken(
    'installation',
    checkInstallation().then((checks) => ({ checks })),
  );
  const { capture, ...running } = await orBroken('broker', checkRunningParts(flags));
  const checks = [...installed.checks, ...running.checks];

  let captureFile: string | undefined;
  if (path !== undefined && capture !== undefined) {
    captureFile = resolve(path);
    writeOutputFile(captureFile, capture);
    checks.push({ name: 'capture', status: 'ok', detail: `The page's structure is in ${captureFile}` });
  } else if (path !== undefined) {
    checks.push({
      name: 'capture',
      status: 'broken',
      detail: 'No page could be captured.',
      fix: 'Mend the rest first.',
    });
  }
  const ok = checks.every(({ status }) => status !== 'broken');
  process.exitCode = ok ? EXIT.ok : EXIT.other;
  output.result({ ok, checks, captureFile, capture }, () => checksView(checks));
}
