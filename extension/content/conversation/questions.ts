import type { Exchange } from './exchange.js';

export type Question = 'approval' | 'choice';

const questionOf = (work: string | undefined): Question | undefined =>
  work === 'approval' || work === 'choice' ? work : undefined;

/** What ChatGPT asks the person within a turn. A question that the page has shown and taken away is answered. */
export class Questions {
  /** By exchange: the question, and the message that the reply ended with while it was open. */
  private readonly shown = new Map<string | undefined, { question: Question; replyId?: string }>();

  openIn(exchange: Exchange): Question | undefined {
    const { id, heard, shown } = exchange;
    // A card can outlast the turn that it belonged to.
    if (heard?.status === 'stopped' || heard?.status === 'refused') return undefined;
    const question = questionOf(shown?.pendingWork());
    if (question) this.shown.set(id, { question, replyId: shown?.replyId() });
    if (question || heard?.status !== 'waiting') return question;
    return this.wasAnswered(exchange) ? undefined : questionOf(heard.pendingWork);
  }

  /** The stream need not show that a question was answered. */
  private wasAnswered({ id, shown }: Exchange): boolean {
    return this.shown.has(id) && shown?.status() === 'done';
  }

  /** Between an approval and what follows it, the words that came before can look like a finished answer. */
  awaitsContinuation({ id, shown }: Exchange): boolean {
    const asked = this.shown.get(id);
    return asked?.question === 'approval' && asked.replyId === shown?.replyId();
  }
}
