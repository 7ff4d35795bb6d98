// The least markup that makes a turn, to be filled with what a test is about.
export const ROW = '<div class="turn-action-controls"></div>';

export const userUnit = (html, id = '') =>
  `<div data-chatgpt-search-unit-key="k:0:user" data-chatgpt-search-message-ids="${id}">
    <div data-user-message-bubble>${html}</div>${ROW}</div>`;

export const shellTurn = (reply, state = 'complete', prompt = 'run <code>ls</code>') =>
  `<div data-turn-key="u1"><div data-talvt-turn-state="${state}">${userUnit(prompt)}${reply}</div></div>`;

const unit = (html) =>
  `<div data-chatgpt-search-unit-key="k:1:assistant" data-chatgpt-search-message-ids="a0 a1">${html}</div>`;
export const answerUnit = (html, beside = '') =>
  unit(`<div data-markdown-text-style="assistant-message">${html}</div>${beside}`);
export const componentUnit = (html) => unit(`<div data-dil-response>${html}</div>`);
export const progress = (tone, text) =>
  `<div data-markdown-text-style="assistant-message" data-markdown-text-tone="${tone}"><p>${text}</p></div>`;

export const shellForm = (html = '', draft = '') =>
  `<form data-chatgpt-composer><div class="ProseMirror" contenteditable="true"><p>${draft}</p></div>${html}</form>`;

const CLASSIC_ROW = '<button data-testid="copy-turn-action-button"></button>';
export const classicTurn = (role, id, { html = id, inMessage = '', inTurn = '', row = CLASSIC_ROW } = {}) =>
  `<section data-turn="${role}"><div data-message-author-role="${role}" data-message-id="${id}">
    <div class="markdown whitespace-pre-wrap">${html}</div>${inMessage}</div>${inTurn}${row}</section>`;
export const classicExchange = (parts) => classicTurn('user', 'u1') + classicTurn('assistant', 'a1', parts);
