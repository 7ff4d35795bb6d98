import type { Answer } from './wire/answer.js';

/** Marks a reply as `lossy`, and keeps any reason that it had. */
export function withLoss<Reply extends Pick<Answer, 'lossy'>>(reply: Reply, reason: string): Reply {
  return { ...reply, lossy: reply.lossy ? `${reason} Also: ${reply.lossy}` : reason };
}
