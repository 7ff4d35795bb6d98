import { describe } from 'vitest';
import { IS_FULL } from '../../support/combinations.js';
import { ordinaryTurns, SIDE_BY_SIDE } from '../../support/ordinary-turns.js';
import { useSiteRig, WITNESSES } from '../../support/site-rig.js';

const rig = useSiteRig({ config: SIDE_BY_SIDE });
const [BOTH, PAGE_ALONE] = WITNESSES;

describe.for(['shell-november', 'shell-october', 'shell-september', 'classic-section', 'classic-article'])(
  '%s',
  (layout) => {
    const witnesses = IS_FULL || layout === 'shell-november' ? WITNESSES : [PAGE_ALONE];
    describe.for(witnesses)('$witness', (witness) => ordinaryTurns(rig, { layout }, witness));
  },
);

describe('in Japanese, among decoys, by the page alone', () =>
  ordinaryTurns(rig, { language: 'ja', stalePage: true, decoyButtons: true, keepLocalId: true }, PAGE_ALONE));

describe('in hidden tabs that draw only on animation frames', () => ordinaryTurns(rig, { rendering: 'frames' }, BOTH));
