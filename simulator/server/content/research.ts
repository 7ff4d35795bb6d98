import { randomUUID } from 'node:crypto';
import { researchConnector } from '../../hints.js';
import { type ContentReference, type Message, makeMessage, type Source } from '../../wire.js';
import { finishedMetadata, textContent } from '../store.js';
import type { Generation } from '../turns/generation.js';
import { addCall, addRecap, addResult, BackgroundWork, jsonContent } from './tool-call.js';

export interface ResearchPlan {
  title?: string;
  steps?: string[];
  acknowledgement?: string;
}

function reportMessage(report: string, sources: Source[]): Message {
  let text = report;
  const content_references = sources.map((source, index): ContentReference => {
    const matched_text = `\ue200cite\ue202turn1search${index}\ue201`;
    const start_idx = text.length + 1;
    text += ` ${matched_text}`;
    const safe_urls = [source.url, `${source.url}?utm_source=chatgpt.com`];
    return {
      type: 'grouped_webpages',
      matched_text,
      start_idx,
      end_idx: text.length,
      safe_urls,
      alt: `([${source.title}](${source.url}))`,
      items: [source],
    };
  });
  return makeMessage(randomUUID(), 'assistant', {
    content: textContent(text),
    channel: 'final',
    end_turn: true,
    metadata: { ...finishedMetadata, content_references },
  });
}

/** A Deep Research run. Its steps change the stored `widget_state` and tell no page: only a load shows them. */
export class Research extends BackgroundWork {
  readonly #state;

  constructor({
    title = 'Research plan',
    steps = ['Gather sources', 'Compare them', 'Write the report'],
  }: ResearchPlan) {
    super();
    const plan = { title, steps: steps.map((text, index) => ({ id: `step-${index + 1}`, text, status: 'pending' })) };
    const until = new Date(Date.now() + 60_000).toISOString();
    this.#state = { status: 'waiting_for_user_response_on_plan', plan, waiting_for_user_response_on_plan_until: until };
  }

  /** The turn's side of the handle; not for tests. */
  start(generation: Generation): void {
    const path = `/Deep Research App/implicit_link::${researchConnector}/start`;
    addCall(generation, 'api_tool.call_tool', jsonContent({ path, args: { user_query: generation.record.text } }));
    const chatgpt_sdk = {
      attribution_id: researchConnector,
      widget_state: JSON.stringify(this.#state),
      tool_response_metadata: {
        venus_widget_state: structuredClone(this.#state),
        websocket_url: `wss://ws.chatgpt.com/research?verify=secret-research-${randomUUID()}`,
      },
    };
    const content = jsonContent({ session_id: randomUUID() });
    this.begin(generation, addResult(generation, 'api_tool.call_tool', { content, metadata: { chatgpt_sdk } }));
    addRecap(generation);
  }

  #store({ conversation }: Generation, { metadata }: Message, fields: object, running: boolean): void {
    const stopped = !running && { research_stopped_at: new Date().toISOString() };
    if (metadata.chatgpt_sdk)
      metadata.chatgpt_sdk.widget_state = JSON.stringify(Object.assign(this.#state, fields, stopped));
    conversation.inBackground = running;
  }

  /** The plan has started, and this many of its steps are done. */
  progress(stepsDone = 0): this {
    return this.step((generation, message) => {
      for (const [index, step] of this.#state.plan.steps.entries())
        step.status = index < stepsDone ? 'completed' : index === stepsDone ? 'in_progress' : 'pending';
      this.#store(
        generation,
        message,
        { status: 'researching', research_started_at: generation.conversation.updatedAt },
        true,
      );
    });
  }

  /** Each source is cited at the report's end. The plan's steps stay as they were, as on the site. */
  finish(report: string, sources: Source[] = []): this {
    return this.step((generation, message) => {
      const report_message = reportMessage(report, sources);
      this.#store(generation, message, { status: 'completed', report_message }, false);
      Object.assign(generation.record, { answer: report, answerId: report_message.id });
    });
  }

  fail(status: 'failed' | 'user_stopped' | 'rate_limited' = 'failed'): this {
    return this.step((generation, message) => this.#store(generation, message, { status }, false));
  }

  /** It completes with no report in its state, or with a state that is not JSON. */
  finishUnreadable(how: 'noReport' | 'brokenState' = 'noReport'): this {
    return this.step((generation, message) => {
      this.#store(generation, message, { status: 'completed' }, false);
      const sdk = message.metadata.chatgpt_sdk;
      if (sdk && how === 'brokenState') sdk.widget_state = sdk.widget_state.slice(0, 40);
    });
  }

  /** `async_status` goes null although the research goes on. */
  dropAsyncStatus(): this {
    return this.step(({ conversation }) => {
      conversation.inBackground = false;
    });
  }
}
