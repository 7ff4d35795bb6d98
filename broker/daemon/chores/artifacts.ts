import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import type { ErrorInfo } from '../../../shared/errors.js';
import { hasCode, ruleOf, TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import type { Artifact } from '../../../shared/wire/answer.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ProviderParams } from '../../../shared/wire/provider/provider.js';
import type { Base } from '../base.js';
import type { Readers } from '../follow/readers.js';
import type { TurnRecord } from '../journal/records.js';
import type { Binding } from '../providers/binding.js';
import { watchOf } from '../sends/message.js';
import type { Purpose } from '../targets/freshness.js';
import type { Opening } from '../targets/opener.js';
import type { Targets } from '../targets/targets.js';
import { conversationOf } from '../turns/destination.js';
import { errorOf } from '../turns/wait.js';

/** Another try would not help this file, so its problem is noted and the next file is fetched. */
const isFilesOwn = (error: unknown): error is TabtetherError =>
  error instanceof TabtetherError && (!error.retryable || ruleOf(error).scope === 'file');

/** Brings the bytes of an answer's images and files from the page into the home. */
export class Artifacts {
  private readonly transfers = new Map<string, { bytes: PassThrough; size: number }>();

  constructor(
    private readonly base: Base,
    private readonly targets: Targets,
    private readonly readers: Readers,
  ) {}

  /** The reply waits for the disk, so a large file never gathers in memory. */
  async putChunk({ transferId, offset, base64 }: ProviderParams<'put_chunk'>): Promise<void> {
    const transfer = this.transfers.get(transferId);
    if (!transfer || offset > transfer.size) throw new TabtetherError('tab_lost', 'The transfer has broken off.');
    if (offset < transfer.size) return;
    const piece = Buffer.from(base64, 'base64');
    transfer.size += piece.length;
    if (transfer.size > MAX_FILE_BYTES)
      throw new TabtetherError('file_too_large', 'The file is over the limit of 100 MB.');
    await new Promise((resolve) => transfer.bytes.write(piece, resolve));
  }

  /** Each is journaled as it comes, so a restart goes on with the next. */
  async fetchAll(key: string, onKept: () => void): Promise<void> {
    // A page remembers a failed download, so a file that has failed is asked of a page that is loaded from now on.
    const earlier = this.targets.freshness.pagesNow();
    for (const artifact of this.of(key)) {
      if (artifact.path) continue;
      const turn = this.base.journal.turns.get(key);
      const outcome: Partial<Artifact> = await this.fetch(turn, artifact, artifact.problem ? earlier : undefined)
        // The stream witness is put into a page only when that loads.
        .catch((error: unknown) =>
          hasCode(error, 'witness_missing')
            ? this.fetch(turn, artifact, this.targets.freshness.pagesNow())
            : Promise.reject(error),
        )
        .catch((error: unknown) => (isFilesOwn(error) ? { problem: error.message } : Promise.reject(error)));
      // The turn was erased while its file was on the way.
      if (this.base.journal.turns.get(key).pruned) return this.base.files.made.remove(turn);
      this.note(key, artifact.ref, outcome);
      if (outcome.sha256) onKept();
    }
  }

  giveUp(key: string, { message }: ErrorInfo): void {
    for (const { ref, path } of this.of(key)) if (!path) this.note(key, ref, { problem: message });
  }

  of(key: string): Artifact[] {
    const { turns, texts } = this.base.journal;
    const turn = turns.get(key);
    return (texts.get(turn, 'answer')?.artifacts ?? []).map((artifact) => this.base.files.made.locate(turn, artifact));
  }

  private async fetch(
    turn: TurnRecord,
    artifact: Artifact,
    earlier?: ReturnType<Targets['freshness']['pagesNow']>,
  ): Promise<Partial<Artifact>> {
    const { provider, wait } = this.readers.readerFor(turn, false);
    if (wait) throw TabtetherError.from(errorOf(wait));
    const transfer = (page: Binding, identity: Identity) => this.transfer(page, identity, turn, artifact);
    const conversation = conversationOf(turn);
    if (conversation) {
      const { key } = turn;
      const purpose: Purpose = earlier ? { to: 'prove', key, earlier } : { to: 'fetch', key };
      const how: Opening = { need: 'read', create: true, ownedOnly: true, clientId: turn.request.clientId, purpose };
      return this.targets.use(provider, conversation, how, (page) => transfer(page, conversation));
    }
    const chat = turn.identity as Identity;
    return this.targets.usePage(chat, async () => transfer(await this.targets.temporaryChatOf(turn), chat));
  }

  private async transfer(
    page: Binding,
    identity: Identity,
    turn: TurnRecord,
    artifact: Artifact,
  ): Promise<Partial<Artifact>> {
    const transferId = randomUUID();
    const transfer = { bytes: new PassThrough(), size: 0 };
    this.transfers.set(transferId, transfer);
    const order = {
      kind: 'fetch_artifact',
      identity,
      watch: watchOf(this.base.journal, turn),
      artifact,
      transferId,
    } as const;
    const described = page.run(order).then(({ size, name, mimeType }): Artifact => {
      if (size !== transfer.size) throw new TabtetherError('tab_lost', 'The transfer has broken off.');
      transfer.bytes.end();
      return { ...artifact, mimeType, name: artifact.name ?? name, problem: undefined };
    });
    try {
      return await this.base.files.made.store(turn, transfer.bytes, described);
    } finally {
      transfer.bytes.destroy();
      this.transfers.delete(transferId);
    }
  }

  private note(key: string, ref: string, changes: Partial<Artifact>): void {
    const { db, turns, texts, events } = this.base.journal;
    const turn = turns.get(key);
    const answer = texts.get(turn, 'answer');
    if (!answer) return;
    const { sha256, size = 0 } = changes;
    db.transaction(() => {
      texts.set(turn, 'answer', {
        ...answer,
        artifacts: answer.artifacts?.map((one) => (one.ref === ref ? { ...one, ...changes } : one)),
      });
      events.append({ type: sha256 ? 'file_stored' : 'file_failed', detail: { size } }, turn);
    });
  }
}
