/** Tabs that share a process open in under half the time. A test that crashes, freezes or times one tab does without. */
export const ONE_PROCESS = ['--process-per-site'];
