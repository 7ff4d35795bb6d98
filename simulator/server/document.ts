import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { accessToken, accountIds, type Boot } from '../wire.js';
import { listPage } from './conversations/list.js';
import { type Call, reply } from './http.js';
import { replyChallenge } from './refusals.js';

export function readPageScript(): Buffer {
  const root = dirname(createRequire(import.meta.url).resolve('tabtether/package.json'));
  return readFileSync(join(root, 'dist/simulator/page.js'));
}

const style = `
body{margin:0;font:15px/1.5 sans-serif}#root>div{display:flex;height:100vh}nav{width:200px;flex:none;overflow:auto}
nav a{display:block}nav{height:100vh}[data-app-action-sidebar-scroll]{height:100%;overflow:auto}.sidebar-row{min-height:36px}
.side-panel{position:fixed;top:0;right:0;width:30%;height:50%;overflow:auto;background:#fff}.page-header{position:absolute;top:0;right:20px}main,[data-app-shell-active-page],[data-scroll-root]{flex:1;min-width:0;height:100vh}
.thread-scroll-container,[data-scroll-root]{height:100vh;overflow-y:auto;overflow-anchor:none}
.flex-col-reverse{display:flex;flex-direction:column-reverse}.flex-col-reverse>*{flex:none}
.sticky{position:sticky;bottom:0;background:#fff}.hidden{display:none}.contents{display:contents}.block{display:block}
.sr-only,.katex-mathml{position:absolute;width:1px;height:1px;overflow:hidden;clip-path:inset(50%)}
.invisible{position:absolute;visibility:hidden}.overflow-hidden{max-height:200px;overflow:hidden}
.whitespace-pre-wrap,.ProseMirror{white-space:pre-wrap;overflow-wrap:break-word}.whitespace-pre,.cm-line{white-space:pre}
.ProseMirror{min-height:24px;max-height:200px;overflow:auto;border:1px solid #bbb}.ProseMirror p{margin:0}
button{min-width:24px;min-height:24px}svg{width:16px;height:16px}
[role=menu]{background:#fff;border:1px solid #bbb}[data-radix-popper-content-wrapper]{position:fixed;top:10%;right:5%}
[data-radix-popper-content-wrapper]+[data-radix-popper-content-wrapper]{right:35%}[inert]{opacity:0;height:0;overflow:hidden}
[data-mention-list-scroll-area],.popover{position:fixed;top:10%;left:30%;background:#fff}[data-list-navigation-item]{display:block}
[role=slider]{display:block;width:100px;height:16px;background:#bbb}
.overlay{position:fixed;inset:0;background:#0008}[role=dialog]{margin:20vh auto;width:360px;padding:16px;background:#fff}`;

const failedProject = '<!doctype html><title>ChatGPT</title><div><button type="button">Try again</button></div>';

export async function handleDocument(call: Call): Promise<unknown> {
  const { state, settings, account, url } = call;
  const conversationId = /\/c\/([^/]+)/.exec(url.pathname)?.[1];
  state.pageLoads.push({ path: url.pathname + url.search, conversationId, account, at: performance.now() });
  await state.gates.pass('document', settings);
  if (settings.challenge === 'page') return replyChallenge(call);
  if (settings.projectFails && url.pathname.endsWith('/project')) return reply(call, 200, 'text/html', failedProject);
  const boot: Boot = {
    settings,
    account: call.endpointAccount,
    accessToken,
    gates: state.gates.active(settings),
    projects: [...state.store.projects.values()],
    list: settings.listLoad === 'inDocument' ? listPage(call, new URLSearchParams()) : undefined,
    shared: state.store.conversations.get(url.pathname.replace('/share/', ''))?.messages,
    epoch: state.epoch,
    revision: state.sockets.revision,
  };
  const challengeScript = '<script async src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script>';
  const { userId, accountId } = accountIds(account, settings.workspace);
  const showsIds =
    settings.accountIds && settings.layout.startsWith('shell') && settings.session === 'active' && !boot.shared;
  const ids = showsIds ? ` data-theme-user-id="${userId}" data-theme-account-id="${accountId}"` : '';
  const html = `<!doctype html><html lang="${settings.language}"${ids}><head><meta charset="utf-8"><title>ChatGPT</title>
<link rel="icon" href="data:,"><style>${style}[contenteditable]{white-space:pre-wrap}</style></head><body><div id="root"></div><div id="portals"></div>
<script type="application/json" id="client-bootstrap">${JSON.stringify(boot).replaceAll('<', '\\u003c')}</script>
<script src="/cdn/assets/page.js"></script>${settings.challengeScript ? challengeScript : ''}</body></html>`;
  return reply(call, 200, 'text/html; charset=utf-8', html);
}
