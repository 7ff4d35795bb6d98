// The seeded schedules of a test run. `SIMULATION_SEED` and `SIMULATION_RUNS` give others.
import { IS_FULL } from '../../support/combinations.js';

export const seed = Number(process.env.SIMULATION_SEED ?? 1);
export const numRuns = Number(process.env.SIMULATION_RUNS ?? (IS_FULL ? 2000 : 300));
