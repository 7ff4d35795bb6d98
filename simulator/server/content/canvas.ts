import { randomBytes } from 'node:crypto';
import type { Metadata } from '../../wire.js';
import { textContent } from '../store.js';
import type { Generation } from '../turns/generation.js';
import { addCall, addResult, jsonContent } from './tool-call.js';

export interface DocumentPlan {
  name: string;
  content: string;
  /** `document`, or `code/<language>`. */
  type?: string;
  /** The call's JSON is in `parts[0]`, as it used to be. */
  inParts?: boolean;
  fails?: boolean;
}

export interface DocumentUpdate {
  pattern: string;
  replacement: string;
  multiple?: boolean;
}

function addOutcome(generation: Generation, tool: string, canvas: Metadata['canvas']): void {
  const content = textContent(canvas ? 'The document is saved.' : 'The call failed.');
  addResult(generation, tool, { content, metadata: { canvas: canvas ?? { is_failure: true } } });
}

export function createDocument(
  generation: Generation,
  { name, content, type = 'document', inParts, fails }: DocumentPlan,
): void {
  const call = { name, type, content };
  addCall(generation, 'canmore.create_textdoc', inParts ? textContent(JSON.stringify(call)) : jsonContent(call));
  const canvas = { textdoc_id: randomBytes(16).toString('hex'), textdoc_type: type, title: name, version: 1 };
  addOutcome(generation, 'canmore.create_textdoc', fails ? undefined : canvas);
}

export function updateDocument(generation: Generation, updates: DocumentUpdate[], fails: boolean): void {
  const latest = generation.conversation.messages.findLast(({ metadata }) => metadata.canvas?.textdoc_id)?.metadata
    .canvas;
  addCall(
    generation,
    'canmore.update_textdoc',
    jsonContent({ updates: updates.map((each) => ({ multiple: false, ...each })) }),
  );
  // With no earlier call, the document is one that no message shows.
  const { version = 1, textdoc_id = randomBytes(16).toString('hex'), ...rest } = latest ?? {};
  addOutcome(
    generation,
    'canmore.update_textdoc',
    fails ? undefined : { ...rest, textdoc_id, from_version: version, version: version + 1 },
  );
}
