import type { Answer } from '../../../shared/wire/answer.js';
import { type Fields, text } from '../../json.js';

const MAX_NAMED = 10;

export const plainLabel = (label: string): string => label.replace(/[\\[\]<`]/g, '\\$&').replace(/\s+/g, ' ');

/** Nothing, unless the address is a web page's or a generated file's. */
export function link({ title, url }: Fields): string {
  const address = text(url).replace(/[ ()<>\\\n]/g, (sign) => `%${sign.charCodeAt(0).toString(16).padStart(2, '0')}`);
  return /^(https?|sandbox):/i.test(address) ? `[${plainLabel(text(title) || text(url))}](${address})` : '';
}

/** The site gives some addresses both with and without its own tracking parameter. */
const pageOf = (url: string): string => url.replace(/[?&]utm_source=(chatgpt\.com|openai)(?=$|#)/, '');

/** What the writing of one answer comes across: its sources, and whatever the Markdown may lack. */
export class Findings {
  readonly #sources = new Map<string, { url: string; title?: string }>();
  readonly #unread = new Set<string>();
  readonly #reasons = new Set<string>();

  /** Notes the sources, and gives a link to each. */
  cite(sources: Fields[]): string {
    const links = new Map<string, string>();
    for (const source of sources) {
      const url = text(source.url);
      if (!/^https?:/i.test(url)) continue;
      const page = pageOf(url);
      if (!links.has(page)) links.set(page, link(source));
      if (!this.#sources.has(page)) this.#sources.set(page, { url, title: text(source.title) || undefined });
    }
    return [...links.values()].join(' ');
  }

  /** `name` is the site's word for a kind that has no faithful Markdown. */
  unread(sort: string, name: unknown): void {
    this.#unread.add(
      `${sort} "${
        text(name)
          .slice(0, 60)
          .replace(/[^\w./:@#-]/g, '_') || 'unnamed'
      }"`,
    );
  }

  lack(reason: string): void {
    this.#reasons.add(reason);
  }

  summary(): Pick<Answer, 'sources' | 'lossy'> {
    const names = [...this.#unread];
    const named = names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ' and more' : '');
    const reasons = [...this.#reasons, ...(named ? [`The answer has content that may be left out: ${named}.`] : [])];
    return {
      ...(this.#sources.size > 0 && { sources: [...this.#sources.values()] }),
      ...(reasons.length > 0 && { lossy: reasons.join(' ') }),
    };
  }
}
