/** The messages between a session and its worker. The worker answers one request at a time. */

import type { PythonErrorKind } from "./errors";

export interface StartRequest {
  type: "start";
  archives: ArrayBuffer[];
  preloadModules: string[];
  /** An earlier worker's memory, as it was before its first call. */
  snapshot: ArrayBuffer | undefined;
}

export interface CallRequest {
  type: "call";
  target: string;
  argumentsJson: string;
  files: Record<string, Uint8Array>;
}

export interface StartResponse {
  type: "started";
  snapshot: ArrayBuffer | undefined;
}

export interface CallResponse {
  type: "returned";
  json: string;
  mustRestart: boolean;
}

export interface ErrorResponse {
  type: "failed";
  kind: PythonErrorKind;
  details: string;
  message?: string;
}

export type WorkerRequest = StartRequest | CallRequest;
export type WorkerResponse =
  StartResponse | CallResponse | ErrorResponse | { type: "message"; json: string };
