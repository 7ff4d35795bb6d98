// Each event's `detail` is a string, the only kind that Firefox lets cross between a page and a content script.
// A witness outlives an update of the extension, so the number changes whenever the format does.

/** From the witness: a `WitnessUpdate` as JSON. */
export const WITNESS_UPDATE = 'tabtether:update:2';

/** To the witness: `on` asks for its whole state, and `off` makes it forget that and copy nothing. */
export const WITNESS_CONTROL = 'tabtether:control:2';
