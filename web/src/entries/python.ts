/** Publishes the session class for scripts outside this bundle, such as tests and benchmarks. */

import { PythonSession } from "../python/session";

Object.assign(window, { PythonSession });
