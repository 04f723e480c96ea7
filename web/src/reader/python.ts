/** Calls into logreg_book/page/chapter.py. */

import { RUN_TIMEOUT_MS } from "../cards/code-card";
import type { Result } from "../cards/result";
import type { Runner } from "../cards/runner";

export const CHAPTER_MODULE = "logreg_book.page.chapter";

export interface EarlierCode {
  label: string;
  text: string;
  original: string;
}

export async function callChapterFunction(
  runner: Runner,
  functionName: "run_cell" | "check_exercise",
  keywordArguments: object,
  earlierCode: EarlierCode[],
): Promise<Result> {
  const earlier = earlierCode.map(({ label, text, original }) => ({ label, text, original }));
  const result = await runner.session.call<Result & { line_number: number | null }>(
    `${CHAPTER_MODULE}:${functionName}`,
    { ...keywordArguments, earlier },
    { timeoutMs: RUN_TIMEOUT_MS },
  );
  return { ...result, lineNumber: result.line_number };
}
