export const CHATGPT_HOME = 'https://chatgpt.com/';
export const TEMPORARY_CHAT_URL = `${CHATGPT_HOME}?temporary-chat=true`;

/** What a chatgpt.com address shows. Only `conversation` has an id that may be stored. */
export type Place =
  | { kind: 'conversation'; conversationId: string; projectId?: string }
  | { kind: 'new' | 'provisional'; projectId?: string }
  | { kind: 'temporary' | 'other'; projectId?: undefined };

export function isProvisionalId(id: string): boolean {
  return /^(web|local-chatgpt)(:|%(25)*3a)/i.test(id.replace(/%(2d|[4-7][\da-f])/gi, decodeURIComponent));
}

let last: { address: string; place: Place } | undefined;

/** A page asks about its own address at every change, so the last answer is kept. */
export function placeOf(address: string): Readonly<Place> {
  if (last?.address !== address) last = { address, place: readPlace(address) };
  return last.place;
}

function readPlace(address: string): Place {
  if (!address.startsWith(CHATGPT_HOME)) return { kind: 'other' };
  const { pathname, searchParams } = new URL(address);
  if (searchParams.get('temporary-chat') === 'true') return { kind: 'temporary' };
  // The slug after a project's or GPT's id changes with its name.
  const projectId = /^\/g\/(g-p-[^/-]+|g-[^/-]+)/.exec(pathname)?.[1];
  const id = /\/c\/([^/]+)\/?$/.exec(pathname)?.[1];
  if (id)
    return isProvisionalId(id)
      ? { kind: 'provisional', projectId }
      : { kind: 'conversation', conversationId: id, projectId };
  return /^\/(g\/[^/]+(\/project)?\/?)?$/.test(pathname) ? { kind: 'new', projectId } : { kind: 'other' };
}

export function conversationIdOf(address: string): string | undefined {
  const place = placeOf(address);
  return place.kind === 'conversation' ? place.conversationId : undefined;
}

export function conversationUrlOf(conversationId: string): string {
  return `${CHATGPT_HOME}c/${conversationId}`;
}
