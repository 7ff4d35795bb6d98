import type { Settings } from '../settings.js';

/** It follows each stream, and answers the page's `conversation/init`. */
export function conversationDetails({ quota }: Pick<Settings, 'quota'>): Record<string, unknown> {
  const usual = { default_model_slug: 'auto', intended_default_model_slug: 'auto' };
  return { banner_info: null, blocked_features: [], model_limits: [], limits_progress: [], ...usual, ...quota };
}
