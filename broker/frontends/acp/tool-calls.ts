import type { ToolCallStatus } from '@agentclientprotocol/sdk';
import type { Turn } from '../../index.js';
import type { Updates } from './updates.js';

const WORK = { research: 'Deep Research', image: 'Making an image' };

/** Shows what ChatGPT does within one turn as tool calls. They only report: the editor runs nothing. */
export class ToolCalls {
  private readonly calls = new Map<string, { toolCallId: string; title: string; status: ToolCallStatus }>();

  constructor(private readonly updates: Updates) {}

  follow({ workingOn, toolUses = [], waitingFor }: Turn): void {
    if (workingOn) this.report(`work ${workingOn}`, WORK[workingOn], 'in_progress');
    for (const { id, title, isDone } of toolUses) this.report(`use ${id}`, title, isDone ? 'completed' : 'in_progress');
    // Editors fold thoughts away, and this wait ends only if the person sees it. tabtether cannot pass an approval on.
    const question = this.calls.get('question');
    if (waitingFor === 'approval')
      this.report('question', 'ChatGPT waits for your answer in its browser tab', 'pending');
    else if (question) {
      this.report('question', question.title, 'completed');
      this.calls.delete('question');
    }
  }

  /** An editor shows an open call as running for ever. */
  close(status: 'completed' | 'failed'): void {
    for (const [id, call] of this.calls) if (call.status !== 'completed') this.report(id, call.title, status);
  }

  private report(id: string, title: string, status: ToolCallStatus): void {
    const known = this.calls.get(id);
    if (known?.title === title && known.status === status) return;
    const call = { toolCallId: known?.toolCallId ?? crypto.randomUUID(), title, status };
    this.calls.set(id, call);
    this.updates.send(
      known ? { sessionUpdate: 'tool_call_update', ...call } : { sessionUpdate: 'tool_call', kind: 'other', ...call },
    );
  }
}
