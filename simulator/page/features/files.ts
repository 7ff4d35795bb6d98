import type { Message } from '../../wire.js';
import { t, tWith } from '../labels.js';
import { iconButton } from '../layouts/parts.js';
import { invalidate, isClassic, settings } from '../runtime.js';
import { button, div, h, span } from '../vdom.js';
import type { Child } from '../vnode.js';
import { drawsMedia } from './addresses.js';
import { Download } from './downloads.js';

/** Gives nothing unless the link is to a file that has bytes. No control has an address. */
export function fileLink(message: Message | undefined, href: string, label: Child, inComponent = false): Child {
  const file = message?.metadata.simulator_files?.find(
    ({ path }) =>
      href.startsWith('sandbox:') &&
      `sandbox:${path}` === decodeURIComponent(href.replace(/%(?![0-9a-f]{2})/gi, '%25')),
  );
  if (!message || !file) return undefined;
  if (!drawsMedia()) return span({}, label);
  const { name } = file;
  const download = Download.of(message.id, file);
  const previews = settings.fileClick !== 'download';
  const onclick = previews ? download.preview : download.save;
  if (isClassic && message.status === 'in_progress') return h('a', { href: '' }, label);
  if (isClassic)
    return span({ 'data-state': 'closed' }, button({ class: 'behavior-btn entity-underline', onclick }, label));
  if (inComponent)
    return span(
      { 'data-d-component': 'pressable', role: 'link', 'aria-label': tWith('Open {}', name), onclick },
      label,
    );
  const ariaLabel = tWith(previews ? 'Open preview of {}' : 'Download {}', name);
  return span(
    {
      'data-file-reference': 'true',
      role: 'button',
      tabindex: 0,
      'data-markdown-copy-text': name,
      'aria-label': ariaLabel,
      onclick,
    },
    label,
  );
}

export function fileCards({ id, metadata }: Message): Child {
  return (metadata.simulator_files ?? [])
    .filter(({ card }) => card && drawsMedia())
    .map((file) => {
      const { name, preview, save } = Download.of(id, file);
      return div(
        { key: file.path, class: 'group/resource-row' },
        button({ 'aria-label': tWith('Open preview of {}', name), onclick: preview }),
        span({ title: name }, name),
        iconButton('Download file', { style: 'opacity:0', onclick: save }),
      );
    });
}

export function closePreview(): void {
  Download.previewed = undefined;
  invalidate();
}

export function filePreview(): Child {
  const download = Download.previewed;
  if (!download) return undefined;
  const asDialog = settings.fileClick === 'dialog';
  const close = isClassic
    ? iconButton(asDialog ? 'Exit full screen' : 'Close', {
        'data-testid': !asDialog && 'close-button',
        onclick: closePreview,
      })
    : iconButton('Close viewer', { onclick: closePreview });
  const content = [
    h(
      'header',
      {},
      h('h2', {}, download.name),
      div({}, iconButton('Download', { 'data-state': 'closed', onclick: download.save }), close),
    ),
    div(
      { id: `artifact-text-preview-${download.name}` },
      h('pre', { class: 'cm-content' }, h('code', {}, download.previewText || t('Loading'))),
    ),
  ];
  if (!asDialog) return div({ class: 'side-panel', slot: isClassic && 'content' }, content);
  return div(
    { class: 'side-panel', role: 'dialog', 'data-state': 'open', 'aria-label': download.name },
    div({ 'data-testid': isClassic && 'fullscreen-shell-body' }, content),
  );
}
