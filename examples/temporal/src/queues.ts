/** Any worker may run the workflow. */
export const WORKFLOW_QUEUE = 'tabtether';

/** Only one broker's journal knows a key, so an activity must run again on the machine where it first ran. */
export function queueOfBroker(broker: string): string {
  return `tabtether-broker-${broker}`;
}
