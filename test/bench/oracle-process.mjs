// Runs oracle's browser engine for each prompt that the benchmark passes in.
const engine = import(process.argv[2]);

process.on('message', async (request) => {
  const { runBrowserMode } = await engine;
  const log = [];
  await runBrowserMode({ ...request, log: (line) => log.push(line) }).then(
    ({ answerMarkdown }) => process.send({ answer: answerMarkdown }),
    ({ message }) => process.send({ error: [message, ...log].join('\n') }),
  );
});
