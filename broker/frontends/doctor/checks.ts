import { type ErrorInfo, toErrorInfo } from '../../../shared/errors.js';
import type { Check } from '../../../shared/wire/page-reports.js';

export const REPORT = 'Report it, with the output of `tabtether doctor --send --json --capture`.';

export const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
export const skipped = (name: string, detail: string): Check => ({ name, status: 'skipped', detail });
export const broken = (name: string, detail: string, fix: string): Check => ({ name, status: 'broken', detail, fix });

export function failed(name: string, { code, message, fix }: Omit<ErrorInfo, 'retryable'>): Check {
  return broken(code === 'config_invalid' ? 'config' : name, message, fix);
}

/** A part that cannot be reached is a finding, not the end of the report. */
export async function orBroken(name: string, check: () => Promise<Check | Check[]>): Promise<Check[]> {
  try {
    return [await check()].flat();
  } catch (error) {
    return [failed(name, toErrorInfo(error))];
  }
}
