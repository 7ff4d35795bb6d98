/** A turn's history, for the report of a failure. */
export async function timelineOf(client, key) {
  const { turn, timeline } = await client.show(key);
  const steps = timeline.map(({ at, type, detail }) => `  ${at.slice(11)} ${type} ${JSON.stringify(detail)}`);
  return [[key, turn.state, turn.waitingFor, turn.error?.message].filter(Boolean).join(', '), ...steps].join('\n');
}
