import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { toPromptContent } from '../../../broker/frontends/acp/content.js';

const text = (words) => ({ type: 'text', text: words });

test('a mention stays inside its sentence, and separate texts become paragraphs', () => {
  const link = { type: 'resource_link', name: 'the spec', uri: 'https://example.com/spec' };
  expect(toPromptContent([text('Be brief.'), text('Read '), link, text(' first.')])).toEqual({
    prompt: 'Be brief.\n\nRead [the spec](https://example.com/spec) first.',
    uploads: [],
    files: [],
  });
});

test('a linked local file or folder is attached, and a missing file is only named', () => {
  const folder = mkdtempSync(join(tmpdir(), 'tt-acp-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, 'a [draft] 100%.md');
  writeFileSync(path, 'words');
  const links = [path, folder, join(folder, 'gone.md')].map((each) => ({
    type: 'resource_link',
    name: 'it',
    uri: pathToFileURL(each).href,
  }));
  expect(toPromptContent(links).files).toEqual([path, folder]);
});

test('embedded text cannot close its own fence', () => {
  const resource = { uri: 'file:///notes/a.md', text: '````js\ncode\n````\n' };
  expect(toPromptContent([text('Check '), { type: 'resource', resource }]).prompt).toBe(
    'Check [a.md](file:///notes/a.md)\n\nfile:///notes/a.md:\n`````\n````js\ncode\n````\n`````',
  );
});

test('images and embedded bytes are uploaded, and an image alone still makes a prompt', () => {
  const image = { type: 'image', mimeType: 'image/jpeg', data: 'AAEC' };
  const pdf = { type: 'resource', resource: { uri: 'file:///a/b.pdf', mimeType: 'application/pdf', blob: 'AwQF' } };
  expect(toPromptContent([image]).prompt).toBe('image-1.jpeg');
  expect(toPromptContent([image, pdf]).uploads).toEqual([
    { name: 'image-1.jpeg', mimeType: 'image/jpeg', base64: 'AAEC' },
    { name: 'b.pdf', mimeType: 'application/pdf', base64: 'AwQF' },
  ]);
});

test('audio is refused by name', () => {
  expect(() => toPromptContent([{ type: 'audio', mimeType: 'audio/wav', data: 'AA' }])).toThrow(/cannot hold audio/);
});
