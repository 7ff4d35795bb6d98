import { expect, test } from 'vitest';
import { quotaIn } from '../../extension/witness/decoder/quota.js';
import { isOfModel } from '../../shared/model-names.js';

test.for([
  ['gpt-6-pro', { model: 'GPT-6', effort: 'Pro' }, true],
  ['gpt-6-pro', { model: 'GPT-6', effort: 'High' }, false],
  ['gpt-5-6-thinking', { model: 'GPT-5.6 Sol', effort: 'Extra High' }, true],
  ['gpt-5-6-thinking', { model: 'GPT-5.6 Sol', effort: 'Instant' }, false],
  ['gpt-5-6-thinking', { model: '6', effort: 'High' }, false],
  ['gpt-5-6-mini', { model: '5.6' }, false],
  ['6.2', { model: 'gpt-6-2' }, true],
  ['Latest', { model: 'latest' }, true],
])('%s covers %j: %s', ([name, choice, isCovered]) => {
  expect(isOfModel(name, choice)).toBe(isCovered);
});

test('a blocked feature has none left, and a time that cannot be read is left out', () => {
  const { features } = quotaIn({
    limits_progress: [
      { feature_name: 'image_gen', remaining: 40, reset_after: 'soon' },
      { feature_name: 'reason', remaining: 1 },
    ],
    blocked_features: [{ name: 'reason', resets_after: '2026-10-14T19:17:53.657250+00:00' }],
  });
  expect(features).toEqual([
    { name: 'image_gen', remaining: 40 },
    { name: 'reason', remaining: 0, resetsAt: '2026-10-14T19:17:53.657Z' },
  ]);
});
