/** The worker's entry point. The session starts it from a `data:` URL, so it has no origin. */

import type { PyodideAPI } from "pyodide";
import { startInterpreter, writeFiles } from "./interpreter";
import type { CallRequest, StartRequest, WorkerRequest, WorkerResponse } from "./protocol";

/** Without a limit, memory can grow to 4 GiB, and the browser may kill the whole tab. */
const MEMORY_LIMIT_BYTES = 2 ** 30;
const WASM_PAGE_BYTES = 2 ** 16;

let pyodide: PyodideAPI;
let dispatchCall: (target: string, json: string, onMessage: (json: string) => void) => string;
let isMemoryExhausted = false;

// Emscripten treats an exception here as a failed allocation, so Python raises MemoryError.
const growMemory = WebAssembly.Memory.prototype.grow;
WebAssembly.Memory.prototype.grow = function (pageCount: number) {
  if (this.buffer.byteLength + pageCount * WASM_PAGE_BYTES <= MEMORY_LIMIT_BYTES) {
    return growMemory.call(this, pageCount);
  }
  isMemoryExhausted = true;
  throw new RangeError(`Memory is limited to ${MEMORY_LIMIT_BYTES} bytes`);
};

function respond(response: WorkerResponse, transfer: Transferable[] = []): void {
  postMessage(response, { transfer });
}

async function handleStart(request: StartRequest): Promise<void> {
  pyodide = await startInterpreter(request);
  for (const name of ["logreg_book.page.bridge", "numpy", ...request.preloadModules]) {
    pyodide.pyimport(name).destroy();
  }
  const snapshot = request.snapshot
    ? undefined
    : (pyodide.makeMemorySnapshot().buffer as ArrayBuffer);
  const bridge = pyodide.pyimport("logreg_book.page.bridge");
  if (request.snapshot) bridge.reseed_generators();
  dispatchCall = bridge.dispatch_call;
  // Uncaptured output would go to the console, where a flood can freeze the page.
  const discard = { write: (bytes: Uint8Array) => bytes.length };
  pyodide.setStdout(discard);
  pyodide.setStderr(discard);
  respond({ type: "started", snapshot }, snapshot ? [snapshot] : []);
}

function handleCall({ target, argumentsJson, files }: CallRequest): void {
  writeFiles(pyodide.FS, files);
  // Finders cache directory listings. `importlib.invalidate_caches` would import many modules.
  if (Object.keys(files).length) pyodide.pyimport("sys").path_importer_cache.clear();
  const json = dispatchCall(target, argumentsJson, forwardMessage);
  // WebAssembly memory never shrinks, and the reader's variables may still fill it.
  respond({ type: "returned", json, mustRestart: isMemoryExhausted });
}

function forwardMessage(json: string): void {
  respond({ type: "message", json });
}

function reportError(error: unknown): void {
  const details = String(error);
  if (isMemoryExhausted) {
    respond({ type: "failed", kind: "memory", details });
  } else if (dispatchCall !== undefined && error instanceof pyodide.ffi.PythonError) {
    const message = error.message.trim().split("\n").at(-1);
    respond({ type: "failed", kind: "exception", details, message });
  } else {
    respond({ type: "failed", kind: "crash", details });
  }
}

addEventListener("message", async ({ data: request }: MessageEvent<WorkerRequest>) => {
  try {
    if (request.type === "start") await handleStart(request);
    else handleCall(request);
  } catch (error) {
    reportError(error);
  }
});
addEventListener("unhandledrejection", (event) => reportError(event.reason));
