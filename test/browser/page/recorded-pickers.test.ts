import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturesDir, describeCaptures } from '../../support/captures.js';
import { useRig } from './rig.js';

const TRIGGERS = {
  shell: '<form data-chatgpt-composer><button type="button" data-codex-intelligence-trigger></button></form>',
  classic: '<button id="prompt-textarea" data-testid="model-switcher-dropdown-button"></button>',
};

/** Runs in the page. A recording is a still picture, so this gives its menu the behaviour that is reported of it. */
function animate() {
  const menu = document.querySelector('[role=menu]');
  const thumb = menu.querySelector('[role=slider]');
  const row = thumb.closest('[aria-describedby]');
  const status = document.getElementById(row.getAttribute('aria-describedby').split(' ')[0]);
  const names = ['Instant', 'Medium', 'High', 'Extra High', 'Pro'];
  document.querySelector('button').addEventListener('click', () => document.body.append(menu));
  menu.addEventListener('click', () =>
    menu.querySelectorAll('[inert]').forEach((part) => void part.removeAttribute('inert')),
  );
  menu.addEventListener('keydown', ({ key }) => {
    if (key === 'Escape') return menu.remove();
    if (row.closest('[inert]') || thumb.closest('[data-orientation][aria-disabled=true]:not([role])')) return;
    const step = Math.min(Math.max(Number(thumb.ariaValueNow) + (key === 'ArrowRight' ? 1 : -1), 0), 4);
    thumb.ariaValueNow = step;
    // The name follows the thumb.
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (status.textContent = `${names[step]}, ${step + 1} of 5.`);
    port2.postMessage(0);
  });
  menu.remove();
}

describeCaptures('recorded pickers', () => {
  const rig = useRig();
  async function show(name) {
    const menu = readFileSync(join(capturesDir, 'autumn', `2026-${name}.html`), 'utf8');
    const tab = await rig.show(TRIGGERS[/shell|classic/.exec(name)[0]] + menu);
    await tab.run(animate);
    return tab;
  }
  const written = (choices) =>
    choices.map(({ name, chosen, disabled }) => `${chosen ? '*' : ''}${disabled ? '-' : ''}${name}`).join(', ');

  test.for([
    ['09-28-shell-picker-simple-view', '*Latest, GPT-5.6 Sol, GPT-5.5', 'Instant, Medium, High, Extra High, *Pro'],
    ['10-08-shell-picker-pro', '*GPT-6, GPT-5.6 Sol, GPT-5.5', 'Instant, Medium, High, Extra High, *Pro'],
    ['10-09-shell-picker-medium', '*GPT-6, GPT-5.6 Sol, GPT-5.5', 'Instant, *Medium, High, Extra High, Pro'],
    ['11-15-shell-picker-at-limit', '*6, GPT-5.6 Sol', '*Instant, -Medium, -High'],
    ['09-06-classic-picker-slider', '*Latest, GPT-5.6 Sol, GPT-5.5', 'Instant, Medium, High, Extra High, *Pro'],
    ['09-03-classic-picker-at-limit', '*GPT-5.6 Sol, GPT-5.5', '*Instant, -Medium, -High, -Extra High, -Pro'],
  ])('%s is listed, with * for chosen and - for disabled', async ([name, models, efforts]) => {
    const choices = await (await show(name)).run(() => page.readPicker());
    expect([written(choices.models), written(choices.efforts)]).toEqual([models, efforts]);
  });

  test.for([
    ['09-06-classic-picker-slider', { model: 'gpt-6', effort: 'high' }, undefined, '2'],
    ['09-06-classic-picker-slider', { model: 'gpt-7' }, 'model_unavailable', '4'],
    ['10-09-shell-picker-medium', { effort: 'Pro' }, undefined, '4'],
    ['11-15-shell-picker-at-limit', { effort: 'medium' }, 'effort_unavailable', '0'],
  ])('%s is asked for %j', async ([name, choice, code, step]) => {
    const outcome = await (await show(name)).run(async (choice) => {
      const { refusal } = await page.choose(choice);
      document.querySelector('button').click();
      return { code: refusal?.code, step: document.querySelector('[role=slider]').ariaValueNow };
    }, choice);
    expect(outcome).toEqual({ code, step });
  });
});
