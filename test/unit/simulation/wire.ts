/** Two joined ends of a line. `delays()` gives the delay of each copy of a message: none if it is lost. */
export function createWire(delays, onDelivery) {
  let isOpen = true;
  const ends = [0, 1].map(() => ({ onMessage: [], onClose: [], isDeaf: false }));
  const lines = ends.map((end, side) => {
    const other = ends[1 - side];
    return {
      send(message) {
        const json = JSON.stringify(message);
        for (const ms of isOpen ? delays() : []) {
          setTimeout(() => {
            if (other.isDeaf) return;
            for (const listener of other.onMessage) listener(JSON.parse(json));
            onDelivery();
          }, ms);
        }
      },
      onMessage: (listener) => end.onMessage.push(listener),
      onClose: (listener) => end.onClose.push(listener),
      /** What is already on its way may still arrive. */
      close() {
        end.isDeaf = true;
        if (!isOpen) return;
        isOpen = false;
        setTimeout(() => {
          if (other.isDeaf) return;
          other.isDeaf = true;
          for (const listener of other.onClose) listener();
        }, 1);
      },
    };
  });
  return lines;
}

export const DEAD_LINE = { send() {}, onMessage() {}, onClose() {}, close() {} };
