// npm run drill -- [words]: makes every change whose name has the words.
import { startRig } from '../support/rig.js';
import { DRILL_CONFIG, drill, listChanges } from './drill.js';

const LEAST_SHARE_DONE = 0.9;

const rig = await startRig({ config: DRILL_CONFIG });
try {
  const nameOf = ({ kind, name, how }) => `${kind} ${name} ${how}`;
  const changes = (await listChanges(rig)).filter((change) => nameOf(change).includes(process.argv.slice(2).join(' ')));
  const counts = { done: 0, refused: 0, wrong: 0 };
  for (const change of changes) {
    const { outcome, why } = await drill(rig, change);
    counts[outcome]++;
    if (outcome !== 'done') console.log(`${outcome}: ${nameOf(change)} (${why})`);
  }
  const share = counts.done / changes.length;
  console.log(
    `${changes.length} changes: ${counts.done} done (${(share * 100).toFixed(1)}%), ${counts.refused} refused, ${counts.wrong} wrong.`,
  );
  process.exitCode = counts.wrong > 0 || share < LEAST_SHARE_DONE ? 1 : 0;
} finally {
  await rig.close();
}
