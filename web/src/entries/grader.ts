/** The sandbox of `logreg-book grade`: relays the grader's requests to a Python worker. */

import { PythonError, PythonSession } from "../python/session";

type GraderRequest =
  | { type: "restart"; files: Record<string, string> }
  | { type: "call"; target: string; arguments: object; timeoutMs: number; maxLength: number };

let startCount = 0;
const session = new PythonSession({
  preloadModules: [
    "logreg_book.checking.report",
    "logreg_book.checking.transport",
    "logreg_book.datasets",
    "logreg_book.page.execution",
    "logreg_core",
    "numpy.random",
  ],
  onProgress(fraction) {
    if (fraction === 1) startCount++;
  },
});

async function restartWorker(sources: Record<string, string>): Promise<void> {
  const encoder = new TextEncoder();
  const entries = Object.entries(sources).map(([path, text]) => [path, encoder.encode(text)]);
  session.stop();
  await session.call("os:getcwd", {}, { files: Object.fromEntries(entries), timeoutMs: 60_000 });
}

async function handleRequest(request: GraderRequest): Promise<string> {
  if (request.type === "restart") {
    await restartWorker(request.files);
    return "{}";
  }
  const initialStartCount = startCount;
  const { timeoutMs } = request;
  const value = await session.call(request.target, request.arguments, { timeoutMs });
  // A call that exhausts the memory can still return, but the session then replaces its worker.
  await session.start();
  if (startCount !== initialStartCount) throw new PythonError("memory");
  const response = JSON.stringify({ value });
  if (response.length > request.maxLength) throw new PythonError("crash");
  return response;
}

Object.assign(window, {
  handleGraderRequest: (json: string) =>
    handleRequest(JSON.parse(json)).catch((error) => {
      const { kind, details } = error instanceof PythonError ? error : new PythonError("crash");
      return JSON.stringify({ errorKind: `${kind}`, details: `${details}`.slice(-2000) });
    }),
});
