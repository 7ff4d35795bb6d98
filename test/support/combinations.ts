/** `npm run test:full` sets it. Every combination in a browser takes longer than CI allows. */
export const IS_FULL = Boolean(process.env.TABTETHER_FULL);

/** All of the cases in a full run. Otherwise the one at `place`, counted round, so that neighbours take different ones. */
export const oneOrAll = (cases, place) => (IS_FULL ? cases : [cases[place % cases.length]]);
