import type { ConversationUpdate, PageUpdate } from '../../wire.js';
import { applyUpdate, boot, invalidate, settings } from '../runtime.js';

interface Frame {
  topic_id?: string;
  reply?: { catchups: Frame[] };
  payload?: { type: string; payload: TurnItem };
}

interface TurnItem {
  type: string;
  stream_item_id: string;
  encoded_item: string;
}

const topics = new Map<string, (item: TurnItem) => void>();
let connection: Promise<WebSocket> | undefined;
let lastCommand = 0;
let onUpdate: (update: ConversationUpdate) => void = () => undefined;

let onTurnEnd = (): void => undefined;

/** Any turn of the account, in any tab. */
export function onTurnComplete(listener: () => void): void {
  onTurnEnd = listener;
}

export function onConversationUpdate(listener: typeof onUpdate): void {
  onUpdate = listener;
}

function command(socket: WebSocket, type: string, topic_id: string, offset = 0): void {
  socket.send(JSON.stringify([{ id: ++lastCommand, type: 'command', command: { type, topic_id, offset } }]));
}

let unacknowledged: WebSocket | undefined;

/** Called after each render, so that a test that pushed a change goes on only once it shows. */
export function acknowledgeUpdates(): void {
  if (unacknowledged) command(unacknowledged, 'acknowledge', 'simulator', boot.revision);
  unacknowledged = undefined;
}

function receive(socket: WebSocket, frame: Frame): void {
  for (const earlier of frame.reply?.catchups ?? []) receive(socket, earlier);
  if (frame.topic_id === 'simulator') {
    applyUpdate(frame.payload as unknown as PageUpdate);
    unacknowledged = socket;
    invalidate();
  } else if (frame.payload?.type === 'conversation-turn-complete') onTurnEnd();
  else if (frame.payload?.type === 'conversation-update')
    onUpdate(frame.payload.payload as unknown as ConversationUpdate);
  else if (frame.payload) topics.get(frame.topic_id ?? '')?.(frame.payload.payload);
}

export function connect(): Promise<WebSocket> {
  connection ??= new Promise((resolve) => {
    const socket = new WebSocket('wss://ws.chatgpt.com/ws/user/simulated?verify=secret-socket-token');
    socket.onopen = () => {
      command(socket, 'subscribe', 'simulator', boot.revision);
      resolve(socket);
    };
    socket.onmessage = ({ data }) => {
      for (const frame of JSON.parse(data) as Frame[]) receive(socket, frame);
    };
    socket.onclose = () => {
      connection = undefined;
      resolve(socket);
      for (const listener of topics.values()) listener({ type: 'done', stream_item_id: '', encoded_item: '' });
      setTimeout(connect, settings.pollMs);
    };
  });
  return connection;
}

/** Passes on each of a turn's items once. Resolves when the topic is done, the socket closes or `signal` aborts. */
export async function readTopic(topic: string, signal: AbortSignal, onText: (text: string) => void): Promise<void> {
  const socket = await connect();
  if (socket.readyState !== WebSocket.OPEN) return;
  const seen = new Set<string>();
  await new Promise((resolve) => {
    signal.addEventListener('abort', resolve);
    topics.set(topic, ({ type, stream_item_id, encoded_item }) => {
      if (type === 'done') resolve(undefined);
      if (type !== 'stream-item' || seen.has(stream_item_id)) return;
      seen.add(stream_item_id);
      onText(encoded_item);
    });
    command(socket, 'subscribe', topic);
  });
  topics.delete(topic);
}
