interface Reach {
  /** How many chats of the list have been loaded. */
  end: number;
  hasMore: boolean;
  /** When the last of those was updated. */
  oldestAt: number;
}

/**
 * How far back each of the sidebar's lists has been loaded. They are kept apart, since an old chat among the pinned
 * ones says nothing of how far the main list reaches.
 */
export class ListReach {
  /** A list that was asked for and has not come has no reach yet. */
  readonly #lists = new Map<string, Reach | undefined>();

  expect(list: string): void {
    if (!this.#lists.has(list)) this.#lists.set(list, undefined);
  }

  note(list: string, reach: Reach): void {
    if (!reach.hasMore || reach.end >= (this.#lists.get(list)?.end ?? 0)) this.#lists.set(list, reach);
  }

  get hasMore(): boolean {
    return [...this.#lists.values()].some((reach) => reach?.hasMore);
  }

  /** The time back to which every list is loaded. */
  get completeSince(): number | undefined {
    const times = [...this.#lists.values()].map((reach) => (!reach ? Number.NaN : reach.hasMore ? reach.oldestAt : 0));
    const since = Math.max(0, ...times);
    return Number.isNaN(since) ? undefined : since;
  }
}
