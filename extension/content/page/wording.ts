import type { ErrorCode } from '../../../shared/error-codes.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { wordsOf } from './dom/text.js';

const MAX_NOTICE_LENGTH = 300;

/** Place and shape decide that something is a notice. Its wording only tells the kinds apart, where they look alike. */
const KINDS: [ErrorCode, RegExp][] = [
  [
    'conversation_full',
    /maximum length|conversation is too long|maximale länge|(tamanho|comprimento|duração) máxim|最大長|長さ.上限|最大长度|长度上限/i,
  ],
  [
    'message_too_long',
    /(message|prompt|input) .*(is|was) too long|(message|prompt|input) too long|zu lang\b|muito long|longa demais|長すぎ|[太过]长/i,
  ],
  [
    'rate_limit',
    /too many requests|too quickly|zu viele anfragen|muitas (solicita|requisi)|リクエストが多|请求[过太]|trop de requêtes|太多(请求|要求)|요청이 너무 많/i,
  ],
  [
    'usage_cap',
    /(hit|reached) (the|your|our) .*(limit|cap)|usage (limit|cap)|limit.* erreicht|atingiu .*limite|[上制]限に達|达到.*(上限|限额)/i,
  ],
  [
    'cannot_load',
    /(not|n.t|unable to) load .*conversation|conversation not found|nicht geladen|carregar .*conversa|読み込め|无法加载/i,
  ],
  ['approval_needed', /allow chatgpt to use/i],
  ['signed_out', /welcome back|session has expired|willkommen zurück|bem-vind. de volta|おかえり|欢迎回来/i],
  [
    'interrupted',
    /network error|connection (interrupted|lost)|timed out|stream unavailable|netzwerk|verbindung|de rede|conexão|ネットワーク|接続|通信|网络|连接/i,
  ],
];

export function trouble(code: ErrorCode, message: string): Trouble {
  return { code, message };
}

export const ARCHIVED = trouble('conversation_archived', 'The chat is archived, so it takes no message.');

export const QUESTIONS = {
  approval: trouble('approval_needed', 'ChatGPT asks whether it may use an app.'),
  choice: trouble('answer_choice', 'ChatGPT offers two answers to choose from.'),
};

/** `otherwise` is the code for wording that is not known. */
export function troubleIn(notice: Element, otherwise: ErrorCode): Trouble {
  const words = wordsOf(notice, 'button').slice(0, MAX_NOTICE_LENGTH);
  const code = KINDS.find(([, wording]) => wording.test(words))?.[0] ?? otherwise;
  return trouble(code, words || 'ChatGPT shows a notice without text.');
}
