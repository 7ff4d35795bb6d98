import { createHash } from 'node:crypto';
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ComposerContent } from '../../../shared/wire/provider/command-parts.js';
import type { Journal } from '../journal/journal.js';
import type { Provider } from '../providers/provider.js';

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

const sentName = (name: string): string => `sent ${name}`;

/** Knows tabtether's own text when it turns up in a composer again. Any other draft is a person's. */
export class Leftovers {
  constructor(private readonly journal: Journal) {}

  /** Before the text is typed, so that no crash leaves a draft that is not known. */
  expect(identity: Identity, text: string, fileNames: string[]): void {
    const name = nameOf(identity, printOf(text));
    this.journal.drafts.set(name, fileNames);
    this.journal.drafts.delete(sentName(name));
  }

  /** `providers` are those whose composer this may be. Each keeps its own drafts, which a send elsewhere does not erase. */
  isOurs(identity: Identity, found: ComposerContent, providers: Provider[]): boolean {
    const { drafts } = this.journal;
    const name = nameOf(identity, printOf(found.text));
    const fileNames = drafts.get(name);
    const [run] = drafts.get(sentName(name)) ?? [];
    const isSentInThisRun = providers.some(({ registration }) => registration.providerInstanceId === run);
    return fileNames !== undefined && found.fileNames.length <= fileNames.length && !isSentInThisRun;
  }

  /**
   * Once delivered, the same words in that conversation are a person's, but only until the browser stops: one that is
   * killed can bring back the draft that it had not yet erased from its disk. A new chat's may yet show in another tab.
   */
  noteSent(identity: Identity, print: string, browserRun: string): void {
    if (identity.namespace === 'chatgpt.conversation')
      this.journal.drafts.set(sentName(nameOf(identity, print)), [browserRun]);
  }
}
