import type { ComponentChildren, VNode } from 'preact';
import { localTabOf } from '../../../shared/wire/screens.js';
import type { Attention } from '../../../shared/wire/status.js';
import { ActionButton, type Actions } from './actions.js';
import { KeyLabel } from './labels.js';
import { Advice, Notice } from './notice.js';
import { useConnected } from './snapshot.js';
import { adviceFor, formatTime } from './wording.js';
import { call, request } from './worker.js';

interface Props {
  need: Attention;
  actions: Actions;
}

const idOf = ({ code, key, providerId, tabId, message }: Attention) =>
  JSON.stringify([code, key, providerId, tabId, message]);

/** Brings up the tab that shows the trouble or, without one in this browser, its conversation. */
export function ShowTab({ need, actions }: Props): ComponentChildren {
  const providerId = useConnected()?.providerId;
  const hasTab = providerId !== undefined && localTabOf(need, providerId) !== undefined;
  const isOfThisBrowser = need.providerId !== undefined && need.providerId === providerId;
  if (!hasTab && !need.conversationUrl && !isOfThisBrowser) return null;
  const open = () => request({ kind: 'open_attention', attention: need });
  return (
    <ActionButton actions={actions} name={`open ${idOf(need)}`} onPress={open}>
      {hasTab ? 'Show tab' : need.conversationUrl ? 'Open conversation' : 'Open ChatGPT'}
    </ActionButton>
  );
}

function Need({ need, actions }: Props): VNode {
  const { code, key, until, message } = need;
  const isRest = until !== undefined || code === 'rate_limit' || code === 'usage_cap';
  const fix = code === 'delivery_unknown' ? 'Review it before you send it again.' : need.fix;
  const review = () => request({ kind: 'open_dashboard', key });
  const resend = () => call('resend', { key: key ?? '' });
  const buttons =
    code === 'refused' ? (
      <ActionButton actions={actions} name={`resend ${key}`} onPress={resend}>
        Resend
      </ActionButton>
    ) : (
      <>
        <ShowTab need={need} actions={actions} />
        {isRest && <ActionButton actions={actions} name="Resume" onPress={() => call('resume', {})} />}
        {key && (
          <ActionButton actions={actions} name={`review ${key}`} onPress={review}>
            Review
          </ActionButton>
        )}
      </>
    );
  return (
    <Notice tone={code === 'config_invalid' ? 'bad' : 'warn'} title={message} buttons={buttons}>
      {until && `The next try is at ${formatTime(until)}. `}
      {code !== 'refused' && <Advice fix={adviceFor(fix, key, isRest ? ['Resume'] : [])} turnKey={key} />}
      {key && <KeyLabel text={key} />}
    </Notice>
  );
}

export function NeedList({ needs, actions }: { needs: Attention[]; actions: Actions }): VNode {
  return (
    <ul class="attention" aria-label="Needs you">
      {needs.map((need) => (
        <li key={idOf(need)}>
          <Need need={need} actions={actions} />
        </li>
      ))}
    </ul>
  );
}
