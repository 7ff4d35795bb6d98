import { proxyActivities } from '@temporalio/workflow';
import type { Activities, Reply } from './activities.js';
import { queueOfBroker } from './queues.js';

export interface Conversation {
  /** The name that the worker beside the browser was started with. */
  broker: string;
  prompts: string[];
  project?: string;
}

/** Puts the prompts to one new conversation, each after the answer to the last. */
export async function converse({ broker, prompts, project }: Conversation): Promise<Reply[]> {
  const { askChatgpt } = proxyActivities<Activities>({
    taskQueue: queueOfBroker(broker),
    startToCloseTimeout: '6 hours',
    heartbeatTimeout: '10 seconds',
    retry: { maximumAttempts: 20, nonRetryableErrorTypes: ['unknown'] },
  });
  const replies: Reply[] = [];
  for (const [index, prompt] of prompts.entries()) {
    const after = replies.at(-1)?.key;
    replies.push(await askChatgpt({ step: `prompt-${index + 1}`, prompt, ...(after ? { after } : { project }) }));
  }
  return replies;
}
