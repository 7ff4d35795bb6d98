import type { Quota } from '../../../shared/wire/quota.js';
import { type Fields, records, text } from '../../json.js';

const MOST_ROWS = 50;

function timeIn(row: Fields): string | undefined {
  const time = Date.parse(text(row.reset_after ?? row.resets_after));
  return Number.isNaN(time) ? undefined : new Date(time).toISOString();
}

const nameIn = (value: unknown): string => text(value).slice(0, 100);

/** Reads `conversation_detail_metadata`, which ends a stream and also answers the page's `conversation/init`. */
export function quotaIn(details: Fields): Quota | undefined {
  const { limits_progress, model_limits, blocked_features, intended_default_model_slug, default_model_slug } = details;
  if (![limits_progress, model_limits, blocked_features].some(Array.isArray)) return undefined;
  const counted = records(limits_progress).flatMap((row) =>
    typeof row.remaining === 'number'
      ? { name: nameIn(row.feature_name), remaining: row.remaining, resetsAt: timeIn(row) }
      : [],
  );
  const blocked = records(blocked_features).map((row) => ({
    name: nameIn(row.name),
    remaining: 0,
    resetsAt: timeIn(row),
  }));
  const features = new Map([...counted, ...blocked].map((feature) => [feature.name, feature]));
  const models = records(model_limits).map((row) => ({ name: nameIn(row.model_slug), resetsAt: timeIn(row) }));
  return {
    at: Date.now(),
    features: [...features.values()].filter(({ name }) => name).slice(0, MOST_ROWS),
    usedUpModels: models.filter(({ name }) => name).slice(0, MOST_ROWS),
    usualModel: nameIn(intended_default_model_slug ?? default_model_slug) || undefined,
  };
}
