import type { ToolName } from '../feature-settings.js';
import { offeredHints } from '../hints.js';
import { type Call, replyJson } from './http.js';

export async function handleSystemHints(call: Call): Promise<void> {
  await call.state.gates.pass('toolMenu', call.settings);
  const wantsApps = call.url.searchParams.get('mode') === 'plugins';
  const system_hints = offeredHints(call.settings)
    .filter(({ connector }) => Boolean(connector) === wantsApps)
    .map(({ hint, label, description, inTemporaryChat, persists }) => ({
      system_hint: hint,
      name: label,
      action_label: label,
      description,
      allow_in_temporary_chat: inTemporaryChat,
      persist_between_messages: persists,
    }));
  replyJson(call, { system_hints });
}

/** The tool and the app that a send's hints name. */
export function readHints({ settings }: Call, hints: string[]): { tool?: ToolName; app?: string } {
  const chosen = offeredHints({ ...settings, missingTools: [] }).filter(({ hint }) => hints.includes(hint));
  return { tool: chosen.find(({ tool }) => tool)?.tool, app: chosen.find(({ tool }) => !tool)?.label };
}
