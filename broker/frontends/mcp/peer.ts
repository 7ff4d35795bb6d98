// What the client at the other end allows and can show.

import { fileURLToPath } from 'node:url';
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { checkPaths, type FolderSettings, type Place, placeOf } from './folders.js';
import { respond } from './results.js';

/** Clients give up on a call after as little as 60 s. This leaves room to answer within 45. */
export const SAFE_WAIT_MS = 40_000;
const HOUR_MS = 3_600_000;
/** Between the end of a wait and the client's own limit, for fetching files and answering. */
const MARGIN_MS = 20_000;

export interface PeerSettings extends FolderSettings {
  /** The longest call. The default is what the client is known to allow. */
  waitMs?: number;
  /** Give long texts as text content, for a client that shows its model nothing else. */
  asText?: boolean;
}

/** By the name that a client gives: how long it lets a call take by default. */
function limitOf(name: string, hasProgress: boolean): number | undefined {
  if (name === 'claude-code') return Number(process.env.MCP_TOOL_TIMEOUT) || (hasProgress ? HOUR_MS : 300_000);
  if (name.startsWith('codex')) return 300_000;
  if (name.startsWith('gemini-cli')) return 600_000;
  // Each report of progress starts its minute anew.
  return name === 'opencode' && hasProgress ? HOUR_MS : undefined;
}

export class Peer {
  constructor(
    private readonly server: McpServer,
    private readonly settings: PeerSettings,
  ) {}

  longestWaitMs(context: ServerContext, reportsProgress = true): number {
    const limit = limitOf(this.nameIn(context), reportsProgress && context.mcpReq._meta?.progressToken !== undefined);
    return this.settings.waitMs ?? (limit ? Math.max(limit - MARGIN_MS, limit / 2) : SAFE_WAIT_MS);
  }

  readsOnlyText(context: ServerContext): boolean {
    return this.settings.asText ?? /^(gemini-cli|opencode)/.test(this.nameIn(context));
  }

  /** Runs a call that may name paths. A client that can tell its folders is asked first, and then calls again. */
  async inPlace(
    given: { files?: string[]; save?: string; cwd?: string },
    context: ServerContext,
    work: (place: Place, saveIn?: string) => Promise<CallToolResult>,
  ): Promise<CallToolResult | InputRequiredResult> {
    const { envelope, inputResponses } = context.mcpReq;
    const capabilities =
      (envelope as Envelope)?.[CLIENT_CAPABILITIES_META_KEY] ?? this.server.server.getClientCapabilities();
    const namesPaths = given.save !== undefined || !!given.files?.length;
    if (namesPaths && capabilities?.roots && !inputResponses)
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
    return respond(() => {
      const told = inputResponse(inputResponses, 'roots');
      const uris =
        told.kind === 'roots' ? told.roots.map(({ uri }) => uri).filter((uri) => uri.startsWith('file:')) : [];
      const place = placeOf(
        this.settings,
        uris.map((uri) => fileURLToPath(uri)),
        given.cwd,
      );
      return work(place, checkPaths(place, given));
    });
  }

  private nameIn({ mcpReq }: ServerContext): string {
    return ((mcpReq.envelope as Envelope)?.[CLIENT_INFO_META_KEY] ?? this.server.server.getClientVersion())?.name ?? '';
  }
}

/** A 2026 client says this with each request, and an older one once. */
type Envelope =
  { [CLIENT_INFO_META_KEY]?: { name: string }; [CLIENT_CAPABILITIES_META_KEY]?: { roots?: object } } | undefined;
