export type PythonErrorKind = "download" | "timeout" | "stopped" | "memory" | "crash" | "exception";

const MESSAGES: Record<PythonErrorKind, string> = {
  download:
    "Python could not be loaded. Check your connection and try again. " +
    "In the offline book, unzip the whole folder first.",
  timeout: "The code ran for too long, so it was stopped. Is there a loop that never ends?",
  stopped: "Stopped.",
  memory: "The code ran out of memory. Is an array far too large, or a list growing without end?",
  crash: "Python stopped unexpectedly. Try again. If it keeps happening, update your browser.",
  exception: "Python raised an exception.",
};

/** `message` is for the reader. `details`, such as a traceback, is for a developer. */
export class PythonError extends Error {
  override readonly name = "PythonError";

  constructor(
    readonly kind: PythonErrorKind,
    readonly details = "",
    message = MESSAGES[kind],
  ) {
    super(message);
  }
}
