import { type Machine, thisMachine } from '../machine.js';

const START = [
  '$hidden = New-CimInstance -ClassName Win32_ProcessStartup -ClientOnly -Property @{ShowWindow=[uint16]0}',
  '$given = @{CommandLine=$env:TABTETHER_COMMAND; ProcessStartupInformation=$hidden}',
  'exit (Invoke-CimMethod -ClassName Win32_Process -MethodName Create -Arguments $given).ReturnValue',
].join('; ');

/** A path on Windows has no quote in it, but a backslash at its end would escape the closing one. */
const quote = (word: string): string => `"${word.replace(/\\+$/, '$&$&')}"`;

/**
 * Firefox keeps its host in a job, and ends all of the job when the port closes. Node cannot start a process outside
 * it, so the system's management service is asked to. Says whether that worked.
 */
export function runOutsideJob(words: string[], machine: Machine = thisMachine()): boolean {
  const args = ['-NoProfile', '-NonInteractive', '-Command', `$ErrorActionPreference = 'Stop'; ${START}`];
  return machine.run('powershell.exe', args, { TABTETHER_COMMAND: words.map(quote).join(' ') }).ok;
}
