// Times a first check, later checks, and a check after Stop, in milliseconds.
async ({ isStock, wheelName, target, keywordArguments }) => {
  let worker;
  const stockSession = {
    call: () =>
      new Promise((resolve) => {
        worker ??= new Worker("stock_pyodide.js", { type: "module" });
        worker.onmessage = (event) => resolve(event.data);
        worker.postMessage({ wheelName, target, keywordArguments });
      }),
    stop() {
      worker.terminate();
      worker = undefined;
    },
  };
  const session = isStock ? stockSession : new PythonSession();
  const timeCheck = async () => {
    const start = performance.now();
    const result = await session.call(target, keywordArguments);
    if (result.status !== "passed") throw new Error(result.feedback);
    return performance.now() - start;
  };
  const first = await timeCheck();
  const later = [];
  while (later.length < 21) later.push(await timeCheck());
  session.stop();
  return { first, later: later.sort((a, b) => a - b)[10], restart: await timeCheck() };
};
