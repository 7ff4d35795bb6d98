import { type ContentReference, type Source, textOf } from '../../wire.js';
import type { AnswerWriter } from '../turns/answer-writer.js';
import type { Generation } from '../turns/generation.js';

export interface Product {
  name: string;
  price: string;
}

/** The marker comes in two deltas, and what explains it after both. */
function addMarker(writer: AnswerWriter, data: unknown, reference: Omit<ContentReference, 'matched_text'>): void {
  const marker = `\ue200${reference.type}\ue202${JSON.stringify(data)}\ue201`;
  writer.write(marker.slice(0, 5), '');
  writer.write(marker.slice(5), reference.alt);
  writer.addReferences([{ ...reference, matched_text: marker }], false);
}

export function addProducts(writer: AnswerWriter, list: Product[]): void {
  const selections = list.map(({ name }, index) => [`turn0product${index + 1}`, name]);
  const alt = list.map(({ name, price }) => `### [${name}]()\n*${price}*`).join('\n\n');
  const products = list.map(({ name, price }) => ({ title: name, price }));
  addMarker(writer, { selections }, { type: 'products', alt, safe_urls: [''], products });
}

export function addProduct(writer: AnswerWriter, name: string): void {
  addMarker(writer, ['turn0product1', name], { type: 'product_entity', alt: `[${name}]()`, safe_urls: [''] });
}

export function addDaggerCitation(writer: AnswerWriter, source: Source, lines: boolean): void {
  const { citations = [] } = writer.message.metadata;
  const start_ix = textOf(writer.message).length;
  const mark = `【${citations.length + 1}†${lines ? 'L12-L19' : 'source'}】`;
  writer.write(mark);
  const citation = {
    start_ix,
    end_ix: start_ix + mark.length,
    citation_format_type: 'tether_v4',
    metadata: { type: 'webpage', ...source },
  };
  writer.addMetadata({ citations: [...citations, citation] });
}

export function addUnknownBlock(writer: AnswerWriter, kind: string, alt: string): void {
  writer.addMetadata({ simulator_blocks: true });
  addMarker(writer, { id: 1 }, { type: kind, alt });
}

export function addUnknownMessage(generation: Generation, kind: string, role: 'assistant' | 'tool'): void {
  generation.add(role, {
    content: { content_type: kind, data: { id: 1 } },
    channel: 'final',
    end_turn: false,
    metadata: { simulator_kind: kind },
  });
}

export function addToolLimit(generation: Generation, tool: string): void {
  generation.add('tool', {
    author: { role: 'tool', name: tool, metadata: {} },
    content: {
      content_type: 'system_error',
      name: 'ChatGPTAgentToolRateLimitException',
      text: 'Say that it is used up.',
    },
    end_turn: null,
  });
}
