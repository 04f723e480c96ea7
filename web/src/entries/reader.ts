/** Runs on every page. It loads neither Python nor CodeMirror until an editor is used. */

import { Runner } from "../cards/runner";
import { setUpCells } from "../reader/cells";
import { setUpExercises } from "../reader/exercises";
import { downloadNotebook, setUpNotebookLinks } from "../reader/notebook";
import { setUpProgress } from "../reader/progress";
import { CHAPTER_MODULE } from "../reader/python";
import { setUpQuizzes } from "../reader/quizzes";
import { setUpWorkDialog } from "../reader/work-dialog";

const runner = new Runner({ preloadModules: [CHAPTER_MODULE] });
const cells = setUpCells(runner);
const answers = setUpExercises(runner, cells);
setUpNotebookLinks(cells, answers);
setUpQuizzes();
setUpProgress();
setUpWorkDialog(() => downloadNotebook(cells, answers));
