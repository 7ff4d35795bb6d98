import type { ComponentChildren, VNode } from 'preact';
import { clip, withoutCode } from './wording.js';

/** Advice names commands between backticks. */
export function Advice({ fix }: { fix: string }): VNode {
  const parts = clip(fix).split('`');
  return <>{parts.map((part, index) => (index % 2 === 1 ? <code>{part}</code> : part))}</>;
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
