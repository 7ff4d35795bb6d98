import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type ContentBlock, RequestError } from '@agentclientprotocol/sdk';
import { type SecretFile, screenText } from '../../client/files/screen.js';
import type { GivenUpload } from '../../client/files/uploads.js';

export interface PromptContent {
  prompt: string;
  uploads: GivenUpload[];
  files: string[];
}

function fenced(text: string): string {
  const longestRun = (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}\n${text.replace(/\n$/, '')}\n${fence}`;
}

const nameIn = (uri: string): string => /([^/]+?)([?#].*)?$/.exec(uri)?.[1] ?? 'attachment';

function localFileAt(uri: string): string | undefined {
  if (!uri.startsWith('file:///')) return undefined;
  const path = fileURLToPath(uri);
  const found = statSync(path, { throwIfNoEntry: false });
  return found?.isFile() || found?.isDirectory() ? path : undefined;
}

/** An editor's prompt as text and attachments. ChatGPT cannot follow a link to a local file or folder, so that is attached. */
export function toPromptContent(blocks: ContentBlock[]): PromptContent {
  const uploads: GivenUpload[] = [];
  const files: string[] = [];
  const quoted: string[] = [];
  let typed = '';
  for (const [index, block] of blocks.entries()) {
    if (block.type === 'text') {
      typed += blocks[index - 1]?.type === 'text' ? `\n\n${block.text}` : block.text;
    } else if (block.type === 'image') {
      const name = `image-${uploads.length + 1}.${/\/(\w+)/.exec(block.mimeType)?.[1] ?? 'png'}`;
      uploads.push({ name, mimeType: block.mimeType, base64: block.data });
    } else if (block.type === 'resource_link') {
      const path = localFileAt(block.uri);
      if (path) files.push(path);
      typed += `[${block.name}](${block.uri})`;
    } else if (block.type === 'resource') {
      const { resource } = block;
      const name = nameIn(resource.uri);
      typed += `[${name}](${resource.uri})`;
      if ('text' in resource) quoted.push(`${resource.uri}:\n${fenced(resource.text)}`);
      else uploads.push({ name, mimeType: resource.mimeType ?? 'application/octet-stream', base64: resource.blob });
    } else {
      throw RequestError.invalidParams(undefined, `a prompt cannot hold ${block.type}`);
    }
  }
  // A turn needs some text, and an editor may send an image alone.
  const opening = typed.trim() ? typed : uploads.map(({ name }) => name).join(', ');
  return { prompt: [opening, ...quoted].join('\n\n'), uploads, files };
}

/** In the prompt, an embedded text has lost its own line numbers, and the name by which it may be secret. */
export async function secretsEmbeddedIn(blocks: ContentBlock[]): Promise<SecretFile[]> {
  const secrets: SecretFile[] = [];
  for (const block of blocks) {
    if (block.type !== 'resource' || !('text' in block.resource)) continue;
    secrets.push(...(await screenText(block.resource.text, block.resource.uri.replace(/[?#].*/s, ''))));
  }
  return secrets;
}
