import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCanonicalChatgptConversationIdentity as parseIdentity } from '../../broker/index.js';
import { parseProjectUrl, parseTypedConversation } from '../../shared/identity.js';
import { couldRender, showsSameText } from '../../shared/same-text.js';

test.for([
  ['https://chatgpt.com/c/abc', 'https://chatgpt.com/c/abc'],
  ['https://www.chatgpt.com/c/abc/?model=x#end', 'https://chatgpt.com/c/abc'],
  ['https://CHAT.openai.com:443/c/abc', 'https://chatgpt.com/c/abc'],
  ['https://chatgpt.com/g/g-p-12-road-map/c/abc', 'https://chatgpt.com/g/g-p-12-road-map/c/abc'],
])('%s is canonical as %s', ([given, conversationUrl]) => {
  expect(parseIdentity(given)).toEqual({ conversationUrl, conversationId: 'abc' });
});

test.for([
  ['abc', 'URL_INVALID'],
  ['http://chatgpt.com/c/abc', 'URL_INVALID'],
  ['https://chatgpt.com.example.org/c/abc', 'URL_INVALID'],
  ['https://chatgpt.com:8443/c/abc', 'URL_INVALID'],
  ['https://me:secret@chatgpt.com/c/abc', 'URL_INVALID'],
  ['https://chatgpt.com/', 'ID_MISSING'],
  ['https://chatgpt.com/share/abc', 'ID_MISSING'],
  ['https://chatgpt.com/g/g-p-12/project', 'ID_MISSING'],
  ['https://chatgpt.com/c/WEB:abc', 'ID_INVALID'],
  ['https://chatgpt.com/c/local-chatgpt%3Aabc', 'ID_INVALID'],
  ['https://chatgpt.com/c/abc?temporary-chat=true', 'ID_INVALID'],
  [`https://chatgpt.com/c/${'a'.repeat(257)}`, 'ID_INVALID'],
])('%s is refused as %s', ([given, ending]) => {
  expect(() => parseIdentity(given)).toThrow(new RegExp(`^CHATGPT_CONVERSATION_${ending}: .`));
});

test.for(['abc', ' abc\r\n', 'chatgpt.com/c/abc', '\uFEFFhttps://chatgpt.com/c/abc '])(
  'a person may type %j',
  (typed) => {
    expect(parseTypedConversation(typed).conversationId).toBe('abc');
  },
);

test('a project is named by its page, and not by one of its chats', () => {
  expect(parseProjectUrl(' chatgpt.com/g/g-p-12-map ')).toBe('https://chatgpt.com/g/g-p-12-map/project');
  expect(() => parseProjectUrl('https://chatgpt.com/g/g-p-12/c/abc')).toThrow('project_url_invalid');
});

test('any address is either refused by code, or gives an identity that parses to itself', () => {
  const address = fc.oneof(
    fc.webUrl(),
    fc.string().map((tail) => `https://chatgpt.com/c/${tail}`),
  );
  fc.assert(
    fc.property(address, (given) => {
      let identity;
      try {
        identity = parseIdentity(given);
      } catch (error) {
        return void expect(error.code).toMatch(/^CHATGPT_CONVERSATION_/);
      }
      expect(parseIdentity(identity.conversationUrl)).toEqual(identity);
    }),
    { seed: 1 },
  );
});

test('a rendered or collapsed bubble agrees with its source, and another text does not', () => {
  const source = '# Plan\n\n1. Read [the doc](https://example.org/a)\n\n```js\nrun()\n```';
  const whole = (text) => ({ text, isCut: false });
  expect(couldRender(whole('Plan\nRead the doc\nrun()'), source)).toBe(true);
  expect(couldRender(whole('Plan'), source)).toBe(false);
  expect(couldRender({ text: 'Plan', isCut: true }, source)).toBe(true);
  expect(showsSameText(whole('go on'), '`go`  on')).toBe(true);
  expect(showsSameText(whole('go on!'), 'go on')).toBe(false);
});
