import { changeExchange } from '../exchange.js';
import { t } from '../labels.js';
import type { ExchangeParts } from '../layouts/layout.js';
import { isClassic, settings } from '../runtime.js';
import { button, div, h } from '../vdom.js';
import type { Child } from '../vnode.js';
import { drawsMedia, fetchAddress, fetchBlob } from './addresses.js';

/** By file id. An image is asked for once in a page's life, when it is first drawn. */
const sources = new Map<string, string | undefined>();

async function load({ chat, exchange }: ExchangeParts, fileId: string): Promise<void> {
  sources.set(fileId, undefined);
  const address = await fetchAddress(
    `files/download/${fileId}?conversation_id=${chat.id}&inline=false&download_intent=false`,
  );
  sources.set(fileId, isClassic ? address : URL.createObjectURL(await fetchBlob(address)));
  changeExchange(exchange);
}

export function generatedImages(parts: ExchangeParts): Child {
  const { generated } = parts.reply;
  const [first] = generated;
  if (!first || !drawsMedia()) return undefined;
  const images = generated.map(({ fileId }) => {
    if (!sources.has(fileId)) load(parts, fileId).catch((error) => console.warn('An image did not load.', error));
    const src = sources.get(fileId);
    return src !== undefined && h('img', { key: fileId, alt: t('Generated image'), src, width: 128 });
  });
  if (isClassic) return images.map((image) => div({ class: 'group/imagegen-image' }, image));
  const tiles = images.map((image) =>
    div({ 'data-web-image-tile': 'true' }, button({ 'data-testid': 'generated-image-preview' }, image)),
  );
  return div(
    {
      key: 'generated',
      'data-response-body': settings.layout === 'shell-november' && first.messageId,
      'data-chatgpt-search-message-ids': first.messageId,
    },
    div({ 'data-testid': 'generated-image-gallery' }, tiles),
  );
}
