import { hostname } from 'node:os';
import { fileURLToPath } from 'node:url';
import { NativeConnection, Worker } from '@temporalio/worker';
import { connect } from 'tabtether';
import { createActivities } from './activities.js';
import { queueOfBroker, WORKFLOW_QUEUE } from './queues.js';

const broker = process.argv[2] ?? hostname();
const workflowsPath = fileURLToPath(new URL('workflows.ts', import.meta.url));
const connection = await NativeConnection.connect({ address: process.env.TEMPORAL_ADDRESS });
const client = await connect();

const workers = await Promise.all([
  Worker.create({ connection, taskQueue: WORKFLOW_QUEUE, workflowsPath }),
  Worker.create({
    connection,
    taskQueue: queueOfBroker(broker),
    activities: createActivities(client),
    // A cancellation arrives with the reply to a heartbeat.
    maxHeartbeatThrottleInterval: '2 seconds',
  }),
]);
await Promise.all(workers.map((worker) => worker.run()));
await Promise.all([client.close(), connection.close()]);
