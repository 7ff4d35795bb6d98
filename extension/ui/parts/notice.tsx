import type { ComponentChildren, VNode } from 'preact';
import { ActionButton, useActions } from './actions.js';
import { clip, withoutCode } from './wording.js';
import { call, request } from './worker.js';

const openTurn = (key: string) => request({ kind: 'open_dashboard', key });

/** By the command that it stands in for: a button's name and its work. */
const BUTTONS = new Map<string, [string, (key: string) => unknown]>([
  ['resend', ['Resend', (key) => call('resend', { key })]],
  ['recheck', ['Recheck', (key) => call('recheck', { key })]],
  ['cancel', ['Cancel', (key) => call('cancel', { key })]],
  ['files', ['Fetch', (key) => call('files', { key, fetch: true })]],
  ['wait', ['Open', openTurn]],
  ['show', ['Open', openTurn]],
  ['resolve', ['Review', openTurn]],
]);

function buttonFor(command: string, turnKey?: string): { name: string; press(): unknown } | undefined {
  if (command === 'tabtether resume') return { name: 'Resume', press: () => call('resume', {}) };
  const [, verb = '', named] = /^tabtether (\w+) (\S+)(?: --abandon| --save DIR)?$/.exec(command) ?? [];
  const [name, press] = BUTTONS.get(verb) ?? [];
  const key = named === 'KEY' ? turnKey : named;
  if (!name || !press || !key) return undefined;
  return { name: key === turnKey ? name : `${name} ${clip(key, 40)}`, press: () => press(key) };
}

/** Advice names commands between backticks. Each becomes a button, where one can do the same. */
export function Advice({ fix, turnKey }: { fix: string; turnKey?: string }): VNode {
  const actions = useActions();
  const parts = clip(fix).split('`');
  const buttons = parts.map((part, index) => (index % 2 === 1 ? buttonFor(part, turnKey) : undefined));
  const draw = (part: string, index: number): ComponentChildren => {
    const button = buttons[index];
    if (button) return <ActionButton actions={actions} name={button.name} look="inline" onPress={button.press} />;
    if (index % 2 === 1) return <code>{part}</code>;
    return buttons[index + 1]
      ? part.replace(/\b([Rr])un $/, (_, first) => (first === 'R' ? 'Press ' : 'press '))
      : part;
  };
  return (
    <>
      {parts.map(draw)}
      {actions.error && <span role="alert">{` ${clip(withoutCode(actions.error.message))}`}</span>}
    </>
  );
}

interface NoticeProps {
  tone: 'bad' | 'warn' | 'info';
  title: string;
  children?: ComponentChildren;
  buttons?: ComponentChildren;
}

export function Notice({ tone, title, children, buttons }: NoticeProps): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <div class="words">
        <strong>{clip(withoutCode(title))}</strong>
        {children && <p>{children}</p>}
      </div>
      {buttons && <div class="buttons">{buttons}</div>}
    </div>
  );
}

export function ErrorNotice({ error }: { error?: { message: string; fix: string } }): ComponentChildren {
  return (
    error && (
      <Notice tone="bad" title={error.message}>
        <Advice fix={error.fix} />
      </Notice>
    )
  );
}
