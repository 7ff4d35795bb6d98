import { conversationIdOf } from '../../../shared/place.js';
import { DOCTOR_PROBE } from '../../../shared/same-text.js';
import type { Check, PickerChoices } from '../../../shared/wire/page-reports.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { closeMenu, openMenu } from '../options/menu.js';
import { blockerOf } from '../page/blockers.js';
import { capture } from '../page/capture.js';
import { composerOf } from '../page/composer/composer.js';
import { pillsOf } from '../page/composer/pills.js';
import { controls, FINDERS, formOf, pickerTriggers } from '../page/controls.js';
import { all, allFrom, outermost, shown } from '../page/dom/find.js';
import { until } from '../page/dom/until.js';
import type { LayoutSelectors } from '../page/layouts/layout.js';
import type { Selectors } from '../page/selectors.js';
import { outsideTurns, turnsOf, type View } from '../page/view.js';
import type { Context } from './context.js';
import { readPicker } from './list-models.js';

type Name = keyof LayoutSelectors;

const SEND_DEADLINE_MS = 1500;
const SINGLE: Name[] = ['form', 'editor', 'send', 'stop', 'fileInput'];
const IN_FORM: Name[] = ['editor', 'literal', 'send', 'stop', 'attachments', 'uploading'];

const overrideFix = (name: string): string =>
  `Set "${name}" under "selectors" in config.json; docs/layouts.md lists the names.`;

function check(name: string, status: Check['status'], detail: string, fix = overrideFix(name)): Check {
  return { name, status, detail, ...(status === 'broken' && { fix }) };
}

function countOf(view: View, name: Name): number {
  if (name === 'form' && formOf(view)) return 1;
  if (name === 'form') return outsideTurns(view, view.css.form).length;
  if (name === 'fileInput') return all(formOf(view), view.css.fileInput).length;
  return (IN_FORM.includes(name) ? controls(view, name) : shown(document, view.css[name])).length;
}

/** The selectors that must match, given what the page is showing. */
function dueNames(view: View, hasDraft: boolean): Name[] {
  const isIdle = countOf(view, 'stop') === 0;
  const turnCount = turnsOf(view).length;
  const due: Name[] = ['form'];
  if (formOf(view)) due.push('editor', 'fileInput');
  if (hasDraft && isIdle) due.push('send');
  if (conversationIdOf(location.href)) due.push('turn');
  if (turnCount > 0) due.push('user', 'prompt');
  if (turnCount > 0 && isIdle) due.push('answer', 'finished');
  return due;
}

function weakerSignOf(view: View, name: Name): string | undefined {
  if (name === 'editor' || name === 'send' || name === 'stop') return FINDERS[name](view)?.weakerSign;
  if (outsideTurns(view, view.css[name]).length > 0) return undefined;
  if (name === 'picker' && pickerTriggers(view).length > 0) return "being the composer's one menu with words";
  return name === 'form' && formOf(view) ? 'being around the editor' : undefined;
}

function selectorChecks(view: View, due: Name[]): Check[] {
  return (Object.keys(view.css) as Name[]).map((key) => {
    const name = `${view.layout.name}.${key}`;
    const count = countOf(view, key);
    const sign = weakerSignOf(view, key);
    if (sign) return check(name, 'ok', `Its selector fails. It is found by a weaker sign: ${sign}.`);
    if (count > 1 && SINGLE.includes(key)) return check(name, 'broken', `${count} matches, where one is needed.`);
    if (count > 0) return check(name, 'ok', `${count} found, by its selector.`);
    return due.includes(key) ? check(name, 'broken', 'Nothing matches.') : check(name, 'skipped', 'Not on this page.');
  });
}

/** Send shows only beside some text, so an empty composer gets a word for the time of the checks. */
async function composerChecks(view: View): Promise<Check[]> {
  const composer = composerOf(view);
  // A run that was killed may have left its word.
  const isEmpty = !!composer && ['', DOCTOR_PROBE].includes(composer.text());
  const mayType = isEmpty && composer.fileNames().length === 0 && pillsOf(view).length === 0;
  const checks: Check[] = [];
  if (mayType) {
    const isWritten = (await composer.write(DOCTOR_PROBE)) === 'written';
    const detail = isWritten ? 'The editor takes text literally.' : 'The editor did not keep the text as written.';
    checks.push(
      check('typing', isWritten ? 'ok' : 'broken', detail, 'Run `tabtether doctor --capture` and report it.'),
    );
    if (isWritten) await until(() => composer.sendButton() ?? countOf(view, 'stop'), SEND_DEADLINE_MS);
  }
  checks.push(...selectorChecks(view, dueNames(view, !!composer?.text())));
  if (composer?.text() === DOCTOR_PROBE) await composer.write('');
  return checks;
}

async function pickerChecks(view: View): Promise<Check[]> {
  if (pickerTriggers(view).length === 0) return [check('models', 'skipped', 'The page has no model picker.')];
  const { models = [], efforts = [] } = (await readPicker(view).catch(() => undefined)) ?? {};
  const listed = (rows: PickerChoices['models']): string =>
    rows.map(({ name, chosen }) => (chosen ? `${name} (chosen)` : name)).join(', ');
  return [
    models.length > 0
      ? check('models', 'ok', listed(models))
      : check('models', 'broken', 'None found.', overrideFix(`${view.layout.name}.modelRow`)),
    efforts.length > 0
      ? check('efforts', 'ok', listed(efforts))
      : check('efforts', 'skipped', 'The picker shows none.'),
  ];
}

/** The picker's button, and whatever appears when it is pressed, with their words: those are the site's, not the person's. */
async function captureOfPicker(view: View | undefined): Promise<string> {
  const triggers = view ? pickerTriggers(view) : [];
  if (!view || triggers.length === 0) return '';
  const before = new Set(shown(document, '*'));
  await openMenu(view);
  const appeared = outermost(shown(document, '*').filter((element) => !before.has(element)));
  // A turn or a chat's title may have been drawn at the same moment.
  const menus = appeared.filter(
    (element) => allFrom(element, '[role^="menu"],[role="listbox"],[role="slider"]').length > 0,
  );
  const parts = [...triggers, ...menus].map((element) => capture(element, true));
  await closeMenu(view);
  return `\n<!-- The model picker, open -->\n${parts.join('\n')}`;
}

function describeLayout(view: View | undefined): string {
  if (!view) return 'Not a known layout.';
  return view.layout.needsStream ? 'Not a known layout. Turns are followed by the stream alone.' : view.layout.name;
}

export async function checkPage(view: View | undefined, { site, refused }: Selectors): Promise<Check[]> {
  const blocker = blockerOf(view, site);
  const isSignedOut = blocker?.code === 'signed_out';
  const checks = [
    isSignedOut
      ? check('sign-in', 'broken', blocker.message, 'Sign in to ChatGPT in the browser.')
      : check('sign-in', view ? 'ok' : 'skipped', view ? 'Signed in.' : 'The page does not say.'),
    check(
      'layout',
      view && !view.layout.needsStream ? 'ok' : 'broken',
      describeLayout(view),
      overrideFix('shell.form'),
    ),
    ...[...refused].map(([name, reason]) => check(`override ${name}`, 'broken', reason, overrideFix(name))),
  ];
  if (blocker && !isSignedOut) checks.push(check(blocker.code, 'broken', blocker.message, "Look at ChatGPT's tab."));
  if (view && !blocker) checks.push(...(await composerChecks(view)), ...(await pickerChecks(view)));
  return checks;
}

function checkWitness({ witnesses, wantsStream }: Context): Check {
  if (!wantsStream) return check('witness', 'skipped', 'streamWitness is off, so answers are read from the page.');
  if (witnesses.stream.isPresent()) return check('witness', 'ok', 'The stream witness runs in the page.');
  return check('witness', 'broken', 'No stream witness runs in the page.', 'Reload the extension, then the tab.');
}

export async function diagnose(context: Context, command: Command<'diagnose'>): Promise<ResultOf<'diagnose'>> {
  const { page } = context.witnesses;
  const ofPage = command.capture ? page.capture() : undefined;
  const isDrawn = await context.frames.awaitDrawn(SEND_DEADLINE_MS);
  const drawing = check(
    'drawing',
    isDrawn ? 'ok' : 'broken',
    isDrawn ? 'The tab is drawn.' : 'The tab gets no frames.',
    'Set tabs.draw to "script" in config.json, and report it.',
  );
  const checks = [drawing, ...(await checkPage(page.view(), page.selectors())), checkWitness(context)];
  return { kind: 'diagnosis', checks, capture: ofPage && ofPage + (await captureOfPicker(page.view())) };
}
