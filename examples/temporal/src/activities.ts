import { ApplicationFailure, Context } from '@temporalio/activity';
import { type AskOptions, type Client, TabtetherError, type Turn } from 'tabtether';

const HEARTBEAT_MS = 2000;
const INLINE_BYTES = 64_000;
const UNDER_WAY: Turn['state'][] = ['queued', 'sending', 'generating'];

export type Question = Omit<AskOptions, 'key'> & {
  step: string;
  /** A longer answer stays in the broker's journal, and only its key travels. */
  inlineBytes?: number;
};

export interface Reply {
  key: string;
  /** Absent for a long answer: an activity on the same queue reads that with `client.wait(key)`. */
  markdown?: string;
  bytes: number;
  lossy?: string;
  conversationUrl?: string;
}

async function finishTurn(client: Client, { step, ...request }: Question): Promise<Turn> {
  const context = Context.current();
  // Not the run id: that changes when a workflow is reset, and the prompt would be sent again.
  const key = `${context.info.workflowExecution?.workflowId}/${step}`;
  let turn = await client.ask({ ...request, key });
  if (turn.state === 'not_sent' && turn.error?.retryable) turn = await client.retry(key, { attemptId: turn.attemptId });
  try {
    while (UNDER_WAY.includes(turn.state)) {
      context.heartbeat({ key, state: turn.state, waitingFor: turn.waitingFor });
      turn = await client.wait(key, { timeoutMs: HEARTBEAT_MS, signal: context.cancellationSignal });
    }
    return turn;
  } catch (error) {
    // A worker's shutdown or a timeout also ends the wait. Then the turn goes on, for the next try to join.
    if (context.cancellationDetails?.cancelRequested) await client.stop(key);
    throw error;
  }
}

function toReply({ key, state, answer, conversationUrl, error }: Turn, inlineBytes: number): Reply {
  if (answer) {
    const bytes = Buffer.byteLength(answer.markdown);
    return {
      key,
      markdown: bytes <= inlineBytes ? answer.markdown : undefined,
      bytes,
      lossy: answer.lossy,
      conversationUrl,
    };
  }
  throw ApplicationFailure.create({
    type: state,
    message: error ? `${error.message} ${error.fix}` : `The turn is ${state}, and has no answer.`,
    // Only a prompt that certainly was not sent may be tried again. An `unknown` one needs a person.
    nonRetryable: !(state === 'not_sent' && error?.retryable),
    details: [{ key, code: error?.code, conversationUrl }],
  });
}

export function createActivities(client: Client) {
  return {
    /** Safe to run any number of times: each run joins the one turn that the step's key names. */
    async askChatgpt({ inlineBytes = INLINE_BYTES, ...question }: Question): Promise<Reply> {
      try {
        return toReply(await finishTurn(client, question), inlineBytes);
      } catch (error) {
        if (!(error instanceof TabtetherError)) throw error;
        throw ApplicationFailure.create({ type: error.code, message: error.message, nonRetryable: !error.retryable });
      }
    },
  };
}

export type Activities = ReturnType<typeof createActivities>;
