import { PythonError } from "./errors";
import type { CallResponse, StartResponse, WorkerRequest, WorkerResponse } from "./protocol";

/** One worker, from its download to its termination. */
export class WorkerConnection {
  readonly #controller = new AbortController();
  readonly signal = this.#controller.signal;
  #worker: Worker | undefined;

  terminate(reason: PythonError): void {
    this.#controller.abort(reason);
    this.#worker?.terminate();
  }

  /** Settles as `promise` does, or rejects as soon as the worker is terminated. */
  waitFor<T>(promise: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const onAbort = () => reject(this.signal.reason);
      if (this.signal.aborted) onAbort();
      this.signal.addEventListener("abort", onAbort);
      promise
        .then(resolve, reject)
        .finally(() => this.signal.removeEventListener("abort", onAbort));
    });
  }

  async send<T extends StartResponse | CallResponse>(
    request: WorkerRequest,
    timeoutMs: number,
    onMessage?: (message: unknown) => void,
  ): Promise<T> {
    this.signal.throwIfAborted();
    // From file://, Chromium starts a module worker only from a data: URL.
    this.#worker ??= new Worker(`data:text/javascript,${encodeURIComponent(WORKER_SOURCE)}`, {
      type: "module",
    });
    const worker = this.#worker;
    const timeoutKind = request.type === "start" ? "crash" : "timeout";
    const timer = setTimeout(() => this.terminate(new PythonError(timeoutKind)), timeoutMs);
    const response = new Promise<T>((resolve, reject) => {
      worker.onerror = (event) => {
        event.preventDefault();
        this.terminate(new PythonError("crash", event.message));
      };
      worker.onmessage = ({ data }: MessageEvent<WorkerResponse>) => {
        if (data.type === "message") onMessage?.(JSON.parse(data.json));
        else if (data.type !== "failed") resolve(data as T);
        else {
          const error = new PythonError(data.kind, data.details, data.message);
          if (data.kind === "exception") reject(error);
          else this.terminate(error);
        }
      };
      const buffers = request.type === "start" ? [...request.archives, request.snapshot] : [];
      worker.postMessage(
        request,
        buffers.filter((buffer) => buffer !== undefined),
      );
    });
    return this.waitFor(response).finally(() => clearTimeout(timer));
  }
}
