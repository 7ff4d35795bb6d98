import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type ErrorInfo, toErrorInfo } from '../../../shared/errors.js';
import { useRedraw } from './reading.js';
import { useConnected } from './snapshot.js';

/** What the person has asked for: which requests are under way, and why the last one failed. */
export interface Actions {
  error?: ErrorInfo;
  isPending(name: string): boolean;
  run(name: string, work: () => unknown): Promise<void>;
}

export function useActions(): Actions {
  const pending = useRef(new Set<string>()).current;
  const [error, setError] = useState<ErrorInfo>();
  const [isConnected, redraw] = [!!useConnected(), useRedraw()];
  useLayoutEffect(() => setError(undefined), [isConnected]);
  return {
    error: isConnected ? error : undefined,
    isPending: (name) => pending.has(name),
    async run(name, work) {
      if (pending.has(name)) return;
      pending.add(name);
      setError(undefined);
      redraw();
      try {
        await work();
      } catch (thrown) {
        setError(toErrorInfo(thrown));
      }
      pending.delete(name);
      redraw();
    },
  };
}

/** The second half of a double click would undo the first, or land on what took its place: Retry, after Cancel. */
export const onSingleClick = (act: () => unknown) => (event: MouseEvent) => void (event.detail <= 1 && act());

interface ButtonProps {
  children: ComponentChildren;
  onPress: () => unknown;
  look?: string;
  isOff?: boolean;
}

export function Button({ children, onPress, look, isOff = false }: ButtonProps): VNode {
  // A `disabled` button would lose the keyboard's focus.
  return (
    <button class={look} type="button" aria-disabled={isOff} onClick={onSingleClick(() => isOff || onPress())}>
      {children}
    </button>
  );
}

interface ActionProps {
  actions: Actions;
  /** Also its label, if it has no children. */
  name: string;
  children?: ComponentChildren;
  onPress: () => unknown;
  look?: string;
}

/** A button whose work needs the broker. */
export function ActionButton({ actions, name, children = name, onPress, look }: ActionProps): VNode {
  const isOff = !useConnected() || actions.isPending(name);
  return (
    <Button look={look} isOff={isOff} onPress={() => actions.run(name, onPress)}>
      {children}
    </Button>
  );
}
