import type { Line } from '../shared/line.js';

/** What both browsers' runtime ports have in common. */
interface Port {
  postMessage(message: unknown): void;
  disconnect(): void;
  onMessage: { addListener(listener: (message: unknown) => void): void };
  onDisconnect: { addListener(listener: () => void): void };
  error?: { message: string };
}

export function lineOf(port: Port): Line {
  return {
    send(message) {
      try {
        port.postMessage(message);
      } catch {
        // The port has closed, and its close event is on the way.
      }
    },
    onMessage: (listener) => port.onMessage.addListener(listener),
    onClose: (listener) =>
      port.onDisconnect.addListener(() => listener(port.error?.message ?? chrome.runtime?.lastError?.message)),
    close: () => port.disconnect(),
  };
}
