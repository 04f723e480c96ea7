/** Python in a worker: JSON in, JSON out. See docs/page-python.md. */

import { loadArchives } from "./archives";
import { WorkerConnection } from "./connection";
import { PythonError } from "./errors";
import type { CallResponse, StartRequest, StartResponse } from "./protocol";

export { PythonError, type PythonErrorKind } from "./errors";

export type OptionalPackage = "contourpy" | "python-calamine" | "chardet";

export interface SessionOptions {
  packages?: OptionalPackage[];
  /** Imported when the first worker starts. Later workers inherit them at no cost. */
  preloadModules?: string[];
  /** Called with 0 to 1 while a worker starts, and with 1 when it is ready. */
  onProgress?(fraction: number): void;
}

export interface CallOptions {
  /** Counted from when Python begins the call, so loading and queueing are excluded. */
  timeoutMs?: number;
  /** Written before the call. A relative path is in the working directory, which is importable. */
  files?: Record<string, Uint8Array>;
  /** Receives each value that the call passes to `logreg_book.page.bridge.send_message`. */
  onMessage?(message: unknown): void;
}

const REQUIRED_ARCHIVES = ["interpreter", "numpy", "stdlib", "book"];
const DEFAULT_TIMEOUT_MS = 8000;
const START_TIMEOUT_MS = 120_000;
/** The part of the progress bar that downloading fills. Starting Python fills the rest. */
const DOWNLOAD_SHARE = 0.9;

export class PythonSession {
  #connection: WorkerConnection | undefined;
  #started: Promise<void> = Promise.resolve();
  #snapshot: ArrayBuffer | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #stopCount = 0;

  constructor(readonly options: SessionOptions = {}) {}

  /** Downloads and starts Python, unless it is running. `call` does this too. */
  async start(): Promise<void> {
    await this.#connect();
  }

  /** Terminates the worker. The running call and all queued calls reject with "stopped". */
  stop(): void {
    this.#stopCount++;
    this.#connection?.terminate(new PythonError("stopped"));
  }

  /** Calls `target`, given as "package.module:function", after all earlier calls have settled. */
  call<T>(target: string, keywordArguments: object = {}, options: CallOptions = {}): Promise<T> {
    const { timeoutMs = DEFAULT_TIMEOUT_MS, files = {}, onMessage } = options;
    const argumentsJson = JSON.stringify(keywordArguments);
    const stopCount = this.#stopCount;
    const result = this.#queue.then(async () => {
      if (stopCount !== this.#stopCount) throw new PythonError("stopped");
      const connection = await this.#connect();
      const request = { type: "call", target, argumentsJson, files } as const;
      const response = await connection.send<CallResponse>(request, timeoutMs, onMessage);
      if (response.mustRestart) connection.terminate(new PythonError("memory"));
      return JSON.parse(response.json) as T;
    });
    this.#queue = result.catch(() => {});
    return result;
  }

  async #connect(): Promise<WorkerConnection> {
    if (!this.#connection || this.#connection.signal.aborted) {
      this.#connection = new WorkerConnection();
      this.#started = this.#startWorker(this.#connection);
    }
    const connection = this.#connection;
    await this.#started;
    return connection;
  }

  async #startWorker(connection: WorkerConnection): Promise<void> {
    const { packages = [], preloadModules = [], onProgress } = this.options;
    const reportProgress = (fraction: number) => {
      if (!connection.signal.aborted) onProgress?.(fraction);
    };
    try {
      reportProgress(0);
      const archives = await connection.waitFor(
        loadArchives([...REQUIRED_ARCHIVES, ...packages], (fraction) =>
          reportProgress(Math.min(fraction, 1) * DOWNLOAD_SHARE),
        ),
      );
      // Copying and transferring is several times faster than a structured clone.
      const request: StartRequest = {
        type: "start",
        archives: archives.map((archive) => archive.slice()),
        snapshot: this.#snapshot?.slice(),
        preloadModules,
      };
      const response = await connection.send<StartResponse>(request, START_TIMEOUT_MS);
      this.#snapshot ??= response.snapshot;
      reportProgress(1);
    } catch (error) {
      connection.terminate(
        error instanceof PythonError ? error : new PythonError("crash", `${error}`),
      );
      throw connection.signal.reason;
    }
  }
}
