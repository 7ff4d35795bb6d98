import type { Composer } from '../composer/composer.js';
import type { Picker } from '../composer/picker.js';
import type { Upload } from '../composer/uploads.js';
import { t } from '../labels.js';
import { settings } from '../runtime.js';
import { button, div, h, span } from '../vdom.js';
import type { Child, VNode } from '../vnode.js';
import type { PageParts } from './layout.js';
import { thinkButton } from './menus.js';
import { editorOrDecoy, fileInput, icon, iconButton, renamedSend, sendPart, speak, submitHandler } from './parts.js';
import { sinceNovember } from './shell-exchange.js';

const reasoningLevels: Record<string, string> = {
  none: 'none',
  standard: 'medium',
  extended: 'high',
  max: 'high',
  pro: 'medium',
};

/** One element serves as Voice, Send and Stop. */
function primaryButton(composer: Composer): VNode {
  const slot = { key: 'primary', class: 'cursor-interaction size-token-button-composer bg-composer-primary' };
  if (composer.primary === 'stop')
    return button(
      { ...slot, 'aria-label': t('Stop'), onclick: () => composer.chat.stop() },
      icon('M4.5 5.75C4.5 5 5 4.5 5.75 4.5H15.5V15.5H4.5Z'),
    );
  if (composer.primary === 'voice')
    return iconButton('Start Voice', {
      ...slot,
      'data-state': 'closed',
      'data-composer-voice-start': sinceNovember,
      onclick: speak,
    });
  if (settings.renamedSend) return renamedSend(composer);
  return iconButton('Send', { ...slot, type: 'submit', disabled: composer.sendDisabled, ...sendPart(composer) });
}

function chip({ uploads, editor }: Composer, upload: Upload): VNode {
  const { label, pastedText } = upload;
  const busy = upload.showsBusy && !upload.stored;
  const remove = () => uploads.remove(upload);
  const showInField = () => {
    remove();
    editor.setText(pastedText ?? '', true);
  };
  return div(
    { 'aria-busy': busy && 'true' },
    button({ 'aria-label': label }, span({}, label)),
    busy && div({ role: 'progressbar' }),
    pastedText && button({ onclick: showInField }, t('Show in text field')),
    button(
      {
        'aria-label': pastedText ? t('Remove pasted text attachment') : t('Remove {}').replace('{}', () => label),
        onclick: remove,
      },
      icon(),
    ),
  );
}

function pickerTrigger(picker: Picker): Child {
  // September's label names the effort alone.
  const namesModel = settings.layout !== 'shell-september' || !picker.effort;
  return button(
    {
      ...picker.triggerAttributes,
      key: 'picker',
      part: 'picker',
      'aria-label': t('Select ChatGPT model'),
      'data-codex-intelligence-trigger': 'true',
      'data-composer-navigation-target': 'reasoning',
      'data-selected-reasoning-effort': picker.effort && (reasoningLevels[settings.effort] ?? settings.effort),
    },
    span({ 'aria-hidden': 'true', class: 'invisible' }, span({}, t('Thinking effort'))),
    span(
      { class: 'ModelPickerTriggerLabel-h2Rw6e' },
      namesModel && [span({}, picker.model.label), ' '],
      span({}, picker.effortLabel),
    ),
  );
}

export function shellComposer({ chat, composer, picker }: PageParts): VNode {
  const placement = composer.isHome ? 'home' : 'thread';
  const chips = composer.uploads.list.map((upload) => chip(composer, upload));
  if (!composer.showsEditor) return div({ key: 'pending' }, editorOrDecoy(composer));
  return h(
    'form',
    {
      key: placement,
      part: 'composer',
      'data-chatgpt-composer': !settings.unmarkedForm,
      'data-composer-placement': placement,
      'data-thread-find-composer': 'true',
      onsubmit: submitHandler(composer),
    },
    div({ 'data-above-composer-portal': 'true', 'data-above-composer-conversation-id': `chatgpt:${chat.shownId}` }),
    fileInput(composer, { id: '_r_4c_', accept: 'image/*,video/*', 'aria-label': t('Attach photos or videos') }),
    fileInput(composer, { id: '_r_4b_', accept: 'image/*', 'aria-label': t('Attach photos') }),
    fileInput(composer, { id: '_r_4a_', 'aria-label': t('Attach files') }),
    div(
      { key: 'body', 'data-composer-body': true },
      chips.length > 0 &&
        div({ key: 'chips', 'data-composer-attachments': true, 'data-visible-attachments': true }, chips),
      iconButton('Add files and more', {
        'data-composer-navigation-target': 'add-context',
        ...composer.tools.openerAttributes,
      }),
      div({ key: 'input', role: 'presentation', part: 'editor' }, editorOrDecoy(composer)),
      div(
        { class: 'flex' },
        thinkButton(picker) || (settings.models.length > 0 && pickerTrigger(picker)),
        iconButton('Dictate', { 'aria-busy': 'false', onclick: speak }),
        primaryButton(composer),
      ),
    ),
  );
}
