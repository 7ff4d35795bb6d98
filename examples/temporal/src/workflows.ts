import { ActivityCancellationType, proxyActivities } from '@temporalio/workflow';
import type { Activities, Reply } from './activities.js';
import { queueOfBroker } from './queues.js';

/** A payload may have 2 MB, and the workflow's result holds every reply. JSON can double a text. */
const RESULT_BYTES = 800_000;
const REPLY_BYTES = 64_000;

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
    // Otherwise a cancelled workflow ends at once, while ChatGPT is still writing.
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    retry: { maximumAttempts: 20, nonRetryableErrorTypes: ['unknown'] },
  });
  const inlineBytes = Math.min(REPLY_BYTES, RESULT_BYTES / prompts.length);
  const replies: Reply[] = [];
  for (const [index, prompt] of prompts.entries()) {
    const after = replies.at(-1)?.key;
    replies.push(
      await askChatgpt({ step: `prompt-${index + 1}`, prompt, inlineBytes, ...(after ? { after } : { project }) }),
    );
  }
  return replies;
}
