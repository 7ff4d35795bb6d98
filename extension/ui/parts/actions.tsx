import type { ComponentChildren, VNode } from 'preact';
import { type ErrorInfo, toErrorInfo } from '../../../shared/errors.js';

/** What the person has asked for: which requests are under way, and why the last one failed. */
export class Actions {
  error?: ErrorInfo;
  private readonly pending = new Set<string>();

  constructor(private readonly onChange: () => void) {}

  isPending(name: string): boolean {
    return this.pending.has(name);
  }

  async run(name: string, work: () => unknown): Promise<void> {
    if (this.pending.has(name)) return;
    this.pending.add(name);
    this.error = undefined;
    this.onChange();
    try {
      await work();
    } catch (error) {
      this.error = toErrorInfo(error);
    }
    this.pending.delete(name);
    this.onChange();
  }

  button(name: string, label: ComponentChildren, work: () => unknown, look = ''): VNode {
    // The second half of a double click would land on whatever took this button's place: Retry, after Cancel.
    const onClick = (event: MouseEvent) => void (event.detail <= 1 && this.run(name, work));
    // A `disabled` button would lose the keyboard's focus.
    return (
      <button class={look} key={name} type="button" aria-disabled={this.isPending(name)} onClick={onClick}>
        {label}
      </button>
    );
  }
}
