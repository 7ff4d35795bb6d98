import type { Transcript } from './wire/page-reports.js';

/** A line for what a message has besides its text: the prompt's uploads, and each image or file of a reply. */
export function linesOnFiles({
  uploads,
  artifacts = [],
}: Pick<Transcript['messages'][number], 'uploads' | 'artifacts'>): string[] {
  return [
    ...(uploads ? [`Attached: ${uploads.join(', ')}`] : []),
    ...artifacts.map(({ kind, name, ref, path }) => `ChatGPT made the ${kind} ${path ?? name ?? ref}`),
  ];
}
