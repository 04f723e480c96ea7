/** What `logreg_book.own_data.page` returns. Fields typed `Html` are escaped there. */

export type Html = string;
export type Arguments = Record<string, unknown>;
export type ChangeHandler = (changes: Arguments) => void;

export interface Finding {
  text: string;
  actions: { label: string; changes: Arguments }[];
}

export interface Column {
  name: string;
  role: string;
  summary: string;
  missing_count: number;
  missing_text: string;
  labels: string[];
  selected_labels: string[];
  has_question: boolean;
}

export interface Report {
  failure: Finding | null;
  odds: Record<string, Html>;
  metrics: Html;
  histogram: Html | null;
  /** The confusion matrix and its sentence, for the thresholds 0.01 to 0.99. */
  matrices: [Html, string][];
  downloads: Record<string, string>;
}

export interface View {
  name: string;
  arguments: Arguments;
  error: string | null;
  prompt: string | null;
  roles: Record<string, string>;
  columns: Column[];
  questions: Finding[];
  notes: Finding[];
  settings: Record<string, string>;
  call: string | null;
  report: Report | null;
}

export type Scores = { error: string } | { summary: string; preview: Html; csv: string };
