import { Client, Connection, WorkflowExecutionAlreadyStartedError } from '@temporalio/client';
import { WORKFLOW_QUEUE } from './queues.js';
import type { converse } from './workflows.js';

const [broker, workflowId, ...prompts] = process.argv.slice(2);
if (!broker || !workflowId || prompts.length === 0) {
  console.error('Usage: npm start -- BROKER WORKFLOW_ID PROMPT...');
  process.exit(2);
}

const connection = await Connection.connect({ address: process.env.TEMPORAL_ADDRESS });
const { workflow } = new Client({ connection });
try {
  await workflow.start<typeof converse>('converse', {
    workflowId,
    // The id is part of every key, and a broker never forgets a key.
    workflowIdReusePolicy: 'REJECT_DUPLICATE',
    taskQueue: WORKFLOW_QUEUE,
    args: [{ broker, prompts }],
  });
} catch (error) {
  if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  console.error(`${workflowId} was started before. This is its result, and nothing new is sent.`);
}
console.log(JSON.stringify(await workflow.getHandle(workflowId).result(), null, 2));
await connection.close();
