import type { Answer, Artifact } from '../../../../shared/wire/answer.js';

type Source = NonNullable<Answer['sources']>[number];

const MAX_REASONS = 12;

/** What an answer holds besides its Markdown, and what the page did not give. */
export class Findings {
  private readonly reasons = new Set<string>();
  private readonly artifacts = new Map<string, Artifact>();
  private readonly sources = new Map<string, Source>();

  lacks(reason: string): void {
    if (this.reasons.size < MAX_REASONS) this.reasons.add(reason);
  }

  addArtifact(kind: Artifact['kind'], ref: string, name: string | undefined): void {
    if (!this.artifacts.has(ref)) this.artifacts.set(ref, { kind, ref, ...(name && { name }) });
  }

  hasArtifact(ref: string): boolean {
    return this.artifacts.has(ref);
  }

  /** ChatGPT gives the same address with and without its own tracking parameter. */
  addSource(url: string, title: string): void {
    const key = url.replace(/[?&]utm_source=chatgpt\.com/, '');
    if (!this.sources.has(key)) this.sources.set(key, { url, ...(title && { title }) });
  }

  report(): Pick<Answer, 'lossy' | 'artifacts' | 'sources'> {
    return {
      ...(this.reasons.size > 0 && { lossy: [...this.reasons].join('; ') }),
      ...(this.artifacts.size > 0 && { artifacts: [...this.artifacts.values()] }),
      ...(this.sources.size > 0 && { sources: [...this.sources.values()] }),
    };
  }
}
