/** A vitest reporter for CI, where everything is installed: a test that skips there has lost something it needs. */
export default class NoSkipsReporter {
  onTestRunEnd(modules) {
    const tests = modules.flatMap((module) => [...module.children.allTests()]);
    const inState = (state) => tests.filter((test) => test.result().state === state);
    const skipped = inState('skipped');
    for (const test of skipped) console.error(`Skipped, which CI does not allow: ${test.fullName}`);
    console.log(`${inState('passed').length} passed, ${inState('failed').length} failed, ${skipped.length} skipped`);
    if (skipped.length > 0) process.exitCode = 1;
  }
}
