import { createHash } from 'node:crypto';
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ComposerContent } from '../../../shared/wire/provider/command-parts.js';
import type { Journal } from '../journal/journal.js';

/** A draft that the site saved comes back with other spacing and escapes. */
export function printOf(text: string): string {
  return createHash('sha256')
    .update(text.replace(/[\s\\]+/g, ''))
    .digest('base64url')
    .slice(0, 22);
}

/** All new chats share one saved draft. */
function nameOf(identity: Identity, print: string): string {
  return `${identity.namespace === 'chatgpt.bootstrap' ? 'new' : targetIdOf(identity)} ${print}`;
}

/** Knows tabtether's own text when it turns up in a composer again. Any other draft is a person's. */
export class Leftovers {
  constructor(private readonly journal: Journal) {}

  /** Before the text is typed, so that no crash leaves a draft that is not known. */
  expect(identity: Identity, text: string, fileNames: string[]): void {
    this.journal.drafts.set(nameOf(identity, printOf(text)), fileNames);
  }

  isOurs(identity: Identity, found: ComposerContent): boolean {
    const fileNames = this.journal.drafts.get(nameOf(identity, printOf(found.text)));
    return fileNames !== undefined && found.fileNames.length <= fileNames.length;
  }

  /** Once delivered, the same words in that conversation are a person's. A new chat's may yet show in another tab. */
  forget(identity: Identity, print: string): void {
    if (identity.namespace === 'chatgpt.conversation') this.journal.drafts.delete(nameOf(identity, print));
  }
}
