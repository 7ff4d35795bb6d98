// A supervisor with the rules that docs/target-port.md lists. It sees nothing but the target port.
import { setTimeout as pause } from 'node:timers/promises';
import { parseCanonicalChatgptConversationIdentity } from '../../../broker/index.js';

/** The last step begins a fresh chat under the same key. */
const OPENS_CHAT = [true, false, true];
/** After that, a prompt that shows nowhere is taken for lost, and the step is asked again in other words. */
const PATIENCE_TICKS = 15;

export class PortSupervisor {
  blocked = [];
  /** How often each cause was behind `provider_busy`. */
  causes = {};

  constructor(port, count, tickMs) {
    Object.assign(this, { port, tickMs });
    this.tasks = Array.from({ length: count }, (_, at) => ({
      id: `task${at}`,
      skipsPromotion: at % 2 === 1,
      prompts: 0,
    }));
  }

  async run() {
    let isOver = false;
    const work = Promise.all(this.tasks.map((task) => this.work(task))).finally(() => {
      isOver = true;
    });
    while (!isOver) {
      await this.port.cleanup(this.tasks.flatMap(({ resourceKey }) => resourceKey ?? []));
      await pause(this.tickMs);
    }
    await work;
  }

  async work(task) {
    try {
      for (const [step, opensChat] of OPENS_CHAT.entries()) {
        for (let isAnswered = false; !isAnswered; ) {
          if (opensChat) Object.assign(task, { identity: undefined, resourceKey: `chatgpt.bootstrap:${task.id}` });
          const marker = `${task.id}_${step}_${task.prompts++}x`;
          const target = await this.send(task, `${marker} go on`);
          isAnswered = await this.awaitAnswer(task, target, marker);
          if (!isAnswered && opensChat) await this.port.release(target.targetId);
        }
      }
    } catch (error) {
      this.blocked.push(`${task.id}: ${error.message}`);
    }
    task.resourceKey = undefined;
  }

  async tick(count = 1) {
    await pause(this.tickMs * count);
    if (this.blocked.length > 0) throw new Error('given up');
  }

  async open(task) {
    for (; ; await this.tick()) {
      const { target, observation, failure } = task.identity
        ? await this.port.ensureExact(task.identity, { createIfMissing: true })
        : await this.port.openBootstrap('https://chatgpt.com/', task.id);
      if (failure && !failure.retryable) throw new Error(failure.code);
      if (target && (task.identity || !observation.url.includes('/c/'))) return { target, observation };
      if (target) await this.port.release(target.targetId);
    }
  }

  async send(task, prompt) {
    for (let ticks = 1; ; ticks = Math.min(ticks * 2, 8)) {
      const { target } = await this.open(task);
      const prepared = await target.prepare(prompt);
      const { mutation, reasonCode, cause } = prepared.ready ? await target.dispatch(prompt) : prepared;
      if (mutation === 'attempted') return target;
      if (reasonCode !== 'provider_busy') throw new Error(reasonCode);
      if (prepared.ready && cause === 'paced') throw new Error('ready, but paced');
      this.causes[cause] = (this.causes[cause] ?? 0) + 1;
      await this.tick(ticks);
    }
  }

  async awaitAnswer(task, sentTo, marker) {
    for (let idle = 0; idle < PATIENCE_TICKS; await this.tick()) {
      if (!task.identity) await this.learnConversation(task, sentTo, marker);
      const { observation } = await this.open(task.identity ? task : { identity: sentTo.identity });
      if (task.identity && observation.latestAssistantResponse.split('\n').at(-1) === `END_${marker}`) return true;
      if (!observation.isGenerating) idle++;
    }
    return false;
  }

  async learnConversation(task, sentTo, marker) {
    const [match] = await this.port.findBySubmittedMarker(marker, task.id);
    if (!/\/c\/[\da-f-]+$/.test(match?.observation.url ?? '')) return;
    const { conversationId, conversationUrl } = parseCanonicalChatgptConversationIdentity(match.observation.url);
    task.identity = { namespace: 'chatgpt.conversation', conversationId, canonicalUrl: conversationUrl };
    task.resourceKey = `chatgpt.conversation:${conversationId}`;
    if (!task.skipsPromotion) await this.port.promoteBootstrap(sentTo.targetId, task.identity);
  }
}
