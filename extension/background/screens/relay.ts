import browser, { type Runtime } from 'webextension-polyfill';
import { toErrorInfo } from '../../../shared/errors.js';
import { parse } from '../../../shared/parse.js';
import { type ScreenReply, ScreenRequest } from '../../../shared/wire/screens.js';
import type { BrokerAccess } from '../link-status.js';
import { isOwnPage, type OpenScreens } from './open-screens.js';
import { openAttention, openDashboard } from './reveal.js';

/** Answers the popup and the dashboard. A content script gets no answer at all. */
export function relayRequests(broker: BrokerAccess, screens: OpenScreens): void {
  function carryOut(request: ScreenRequest): Promise<unknown> {
    switch (request.kind) {
      case 'call':
        return broker.call(request.method, request.params);
      case 'open_dashboard':
        return openDashboard(screens, request.key);
      case 'open_attention':
        return openAttention(request.attention, broker.status);
    }
  }

  async function answer(message: unknown): Promise<ScreenReply> {
    try {
      return { ok: true, result: await carryOut(parse(ScreenRequest, message, "a screen's request")) };
    } catch (error) {
      return { ok: false, error: toErrorInfo(error) };
    }
  }

  browser.runtime.onMessage.addListener((message: unknown, sender: Runtime.MessageSender) =>
    isOwnPage(sender) ? answer(message) : undefined,
  );
}
