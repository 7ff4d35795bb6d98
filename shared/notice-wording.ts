import type { ErrorCode } from './error-codes.js';

/** Place and shape decide that something is a notice. Its wording only tells the kinds apart, where they look alike. */
const KINDS: [ErrorCode, RegExp][] = [
  [
    'conversation_full',
    /maximum length|conversation is too long|maximale länge|(tamanho|comprimento|duração) máxim|最大長|max(imum)? weighted tokens|максимальн.. длин|longitud máxima|longueur maximale|lunghezza massima|최대 길이|長さ.上限|最大长度|长度上限/i,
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

/** Absent for wording that is not known. */
export const codeForWording = (words: string): ErrorCode | undefined =>
  KINDS.find(([, wording]) => wording.test(words))?.[0];
