import type { Answer, Artifact } from '../../../../shared/wire/answer.js';

/** What an answer holds besides its Markdown, and what the page did not give. */
export class Findings {
  private readonly reasons = new Set<string>();
  private readonly artifacts = new Map<string, Artifact>();

  lacks(reason: string): void {
    this.reasons.add(reason);
  }

  addArtifact(kind: Artifact['kind'], ref: string, name: string | undefined): void {
    if (!this.artifacts.has(ref)) this.artifacts.set(ref, { kind, ref, ...(name && { name }) });
  }

  hasArtifact(ref: string): boolean {
    return this.artifacts.has(ref);
  }

  report(): Pick<Answer, 'lossy' | 'artifacts'> {
    return {
      ...(this.reasons.size > 0 && { lossy: [...this.reasons].join('; ') }),
      ...(this.artifacts.size > 0 && { artifacts: [...this.artifacts.values()] }),
    };
  }
}
