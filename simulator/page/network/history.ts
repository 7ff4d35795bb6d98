import type { Message } from '../../wire.js';
import { type Exchange, groupExchanges } from '../exchange.js';
import { api, settings, showDialog } from '../runtime.js';

interface LoadBody {
  title: string;
  gizmo_id: string | null;
  is_archived?: boolean;
  async_status: number | null;
  current_node: string | null;
  messages?: Message[];
  page_info?: { start_cursor: string; has_previous_page: boolean };
  mapping?: Record<string, { message: Message | null; parent: string | null }>;
}

export interface History {
  title: string;
  projectId: string | undefined;
  streaming: boolean;
  archived: boolean;
  exchanges: Exchange[];
  olderCursor: string | undefined;
}

function walkMapping({ mapping = {}, current_node }: LoadBody): Message[] {
  const messages: Message[] = [];
  for (let node = mapping[current_node ?? '']; node?.message; node = mapping[node.parent ?? ''])
    messages.push(node.message);
  return messages.reverse();
}

function loadPath(id: string, before: string | undefined): string {
  if (settings.loadFormat === 'mapping') return `conversation/${id}`;
  const query = `num_turns=${settings.turnsPerLoad}&include_has_versions=true`;
  return before ? `conversations/${id}/messages?before=${before}&${query}` : `conversations/${id}?${query}`;
}

/** Gives nothing if the server refuses. */
export async function fetchHistory(id: string, before?: string): Promise<History | undefined> {
  const response = await api(loadPath(id, before));
  const body = (await response.json()) as LoadBody & { detail?: unknown };
  if (body.detail === 'Too many requests') showDialog('rateLimit');
  if (!response.ok) return undefined;
  return {
    title: body.title,
    projectId: body.gizmo_id ?? undefined,
    archived: body.is_archived === true,
    streaming: body.async_status === 3,
    exchanges: groupExchanges(body.messages ?? walkMapping(body)),
    olderCursor: body.page_info?.has_previous_page ? body.page_info.start_cursor : undefined,
  };
}
