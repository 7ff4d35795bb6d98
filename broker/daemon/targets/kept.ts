const NAMED_FOR_MS = 60_000;
const ASKED_FOR_MS = 30_000;
/** Calls that come closer together than this are one use, such as a look and then an opening. */
const SAME_USE_MS = 500;

/** How firmly a client of the target port holds on to a target. */
export const GRIP = { none: 0, asked: 1, kept: 2 } as const;

/** Which targets the port's clients keep: those that `cleanup` names, and those that they ask for again and again. */
export class Kept {
  private readonly named = new Map<string, { targetIds: Set<string>; at: number }>();
  private readonly asked = new Map<string, { firstAt: number; at: number }>();

  noteNamed(clientId: string, targetIds: Set<string>): void {
    this.named.set(clientId, { targetIds, at: Date.now() });
    this.expire();
  }

  noteAsked(targetId: string): void {
    this.expire();
    this.asked.set(targetId, { firstAt: this.asked.get(targetId)?.firstAt ?? Date.now(), at: Date.now() });
  }

  forget(targetId: string, clientId: string): void {
    this.asked.delete(targetId);
    this.named.get(clientId)?.targetIds.delete(targetId);
  }

  gripOn(targetId: string): number {
    this.expire();
    if ([...this.named.values()].some(({ targetIds }) => targetIds.has(targetId))) return GRIP.kept;
    const asked = this.asked.get(targetId);
    if (!asked) return GRIP.none;
    return asked.at - asked.firstAt > SAME_USE_MS ? GRIP.kept : GRIP.asked;
  }

  private expire(): void {
    for (const [clientId, { at }] of this.named) if (Date.now() - at > NAMED_FOR_MS) this.named.delete(clientId);
    for (const [targetId, { at }] of this.asked) if (Date.now() - at > ASKED_FOR_MS) this.asked.delete(targetId);
  }
}
