import { randomUUID } from 'node:crypto';
import type { SendFault } from '../settings.js';
import { type Call, reply, replyJson } from './http.js';
import type { SendRequest } from './records.js';

const challengePage = `<!doctype html><html lang="en-US"><head><title>Just a moment...</title></head><body>
<div class="main-content"><h1>chatgpt.com</h1><p>Verify you are human by completing the action below.</p>
<form id="challenge-form" method="POST"></form>
<iframe title="Security challenge" src="https://challenges.cloudflare.com/cdn-cgi/challenge-platform/turnstile"></iframe>
</div><script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script></body></html>`;

export function replyChallenge(call: Call): number {
  call.response.setHeader('cf-mitigated', 'challenge');
  reply(call, 403, 'text/html; charset=utf-8', challengePage);
  return 403;
}

export function refuse(call: Call, status: number, detail: string | object): number {
  replyJson(call, { detail }, status);
  return status;
}

export function refuseExpired(call: Call): number {
  replyJson(call, { [call.settings.expiredCodeIn]: { code: 'token_expired', message: 'Token expired.' } }, 401);
  return 401;
}

/** Answers a send that the settings refuse, and gives the status; gives nothing if it may go on. */
export function refuseSend(call: Call, { model, text }: SendRequest): number | undefined {
  const { settings } = call;
  if (settings.challenge !== 'none') return replyChallenge(call);
  if (settings.session === 'expired') return refuseExpired(call);
  const tooLong = settings.messageLimit > 0 && text.length > settings.messageLimit;
  const fault: SendFault = settings.cappedModels.includes(model) ? 'usageCap' : settings.sendFault;
  switch (tooLong ? 'tooLong' : fault) {
    case 'tooLong':
      return refuse(call, 413, { code: 'message_length_exceeds_limit', message: 'The message was too long.' });
    case 'usageCap':
      return refuse(call, 429, {
        code: 'model_cap_exceeded',
        message: "You've hit your usage limit.",
        clears_in: settings.capClearsInSeconds,
      });
    case 'rateLimit':
      return refuse(call, 429, 'Too many requests');
    case 'unusualActivity':
      return refuse(
        call,
        403,
        `Unusual activity has been detected from your device. Try again later. (${randomUUID()})`,
      );
    case 'serverError':
      return refuse(call, 500, 'Internal server error');
    case 'badGateway':
      reply(call, 502, 'text/html', '<html><body><h1>502 Bad Gateway</h1></body></html>');
      return 502;
    default:
      return undefined;
  }
}
