"""Step 2: plan every column at once, and collect every note and question."""

import re
from collections import Counter
from itertools import compress
from typing import Any

import numpy as np

from logreg_book.own_data.arguments import ALL_COLUMNS, Arguments, Finding, format_values
from logreg_book.own_data.numerals import UNITS, detect_mark, get_valid_marks, parse_numbers
from logreg_book.own_data.read import AMBIGUOUS_WORDS, MISSING_WORDS, Table, fold_cell, format_cell

MAX_CATEGORIES = 20
_DAY = r"\d{1,4}([-/. ])(\d{1,2}|[^\W\d]{3,9})\1\d{1,4}(\b|T).*|(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d"
_DATE = re.compile(rf"{_DAY}|\d\d?:\d\d\b.*|(0?[1-9]|1[0-2])[./-](19|20)\d\d")
_ID_WORD = r"(.*[ _.-])?(id|zip|zip.?code|post(al)?.?code|plz)|id[ _.-].*|#|index|row.?(names)?"
_ID_NAME = re.compile(rf"(?i:{_ID_WORD})|.*[a-z]I[Dd]")
_SERIAL_NAME = re.compile(r"(.*[ _.-]|row)?(no|nr|number|#)\.?|unnamed: 0|\w{2,}(er|t)id", re.I)
_COUNT_NAME = re.compile(r"(.*[ _.])?(counts?|freq|frequency)|n|number|total|cases|weight", re.I)
_NEGATIVE = re.compile(r"(no|not|non|none|nein|nee|nej|nie|ne|нет|false|control|healthy)(\b|_)|-$")
_MISSING_CODE = re.compile(r"(-9+|99+)(\.9)?|-?(777|888)\d?")
_MEASURE, _ZERO_PADDED = re.compile(r"[-+]?\d[\d.,]* ?(\D+)"), re.compile(r"\x00 ?0\d{3}")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+")  # AA, Aa and aa differ


def get_value_key(value: str) -> Any:
    """A key under which "Yes" equals "yes", and "1", "1.0" and "True" are equal."""
    key = {"true": "1", "false": "0"}.get(fold_cell(value), fold_cell(value))
    return parse_numbers([key], marks[0])[0] if (marks := get_valid_marks(key)) else key


def find_label(labels: list[str], value: str) -> int | None:
    keys = labels if value in labels else list(map(get_value_key, labels))
    key = value if value in labels else get_value_key(value)
    return keys.index(key) if keys.count(key) == 1 else None


class Column:
    """A column's plan. `values` has each row's number or index into `labels`, or NaN. `role` is
    "number", "category", "outcome", "count" or "omitted"; pass "" to have it chosen."""

    def __init__(self, table: Table, name: str, arguments: Arguments, role: str, rows: Any) -> None:
        self.name, self.role, self.values = name, role, np.empty(0)
        self.labels: list[str] = []
        self.findings: list[Finding] = []
        self._table, self._arguments, self._rows = table, arguments, rows
        self.drop: dict[str, Arguments] = {"leave the column out": {"drop": [name]}}
        self.categorize = {"read it as categories": {"categories": [name]}}
        self.quantify: dict[str, Arguments] = {"read it as a quantity": {"numbers": [name]}}
        self._is_categorical = name in arguments.get("categories", [])
        if role == "omitted":
            return
        cells = table.get_cells(name)
        cells = self._cells = cells if np.all(rows) else list(compress(cells, rows))
        self._codes = np.arange(len(cells))  # row i holds _cells[_codes[i]]
        if len(set(cells[:200])) <= 100:  # repetitive, so parse each distinct cell once
            indices = {cell: index for index, cell in enumerate(dict.fromkeys(cells))}
            self._cells, self._codes = list(indices), np.fromiter(map(indices.get, cells), np.intp)
        self._parse_cells()
        self._find_missing()
        if role == "number" or (not role and name in arguments.get("numbers", [])):
            self._plan_numbers()
        elif role or self._is_categorical:
            self._plan_categories()
        else:
            self._choose_role()
        present = self.values[~np.isnan(self.values)]
        is_open = role or self.role == "omitted" or self.has_question()
        if not (is_open or (len(present) and np.ptp(present))):  # now, so its gaps cost no rows
            self._omit("has only one value" if len(present) else "is empty", {})
        del self._cells, self._codes, self._numbers, self._text  # most of the memory

    def has_question(self) -> bool:
        return any(finding.is_question for finding in self.findings)

    def _ask(self, selected: np.ndarray, problem: str, remedies: dict[str, Arguments]) -> None:
        """Record a question about the cells in the mask `selected`, and quote the first."""
        index = selected[self._codes].argmax()
        number = np.array(self._table.row_numbers[self._table.rows])[self._rows][index]
        cell = format_values([format_cell(self._cells[self._codes[index]])])
        text = f"The column {self.name!r} has {cell} in row {number}, {problem}."
        self.findings.append(Finding(text, remedies, is_question=True))

    def _omit(self, reason: str, remedies: dict[str, Arguments]) -> None:
        self.role, self.labels, self.values = "omitted", [], np.empty(0)
        self.findings = [Finding(f"Left out {self.name!r}, which {reason}.", remedies)]

    def _get_texts(self, selected: np.ndarray) -> list[str]:
        return list(dict.fromkeys(format_cell(self._cells[i]) for i in np.flatnonzero(selected)))

    def _get_missing_remedy(self, selected: np.ndarray) -> dict[str, Arguments]:
        values, row_count = self._get_texts(selected), selected[self._codes].sum()
        action = f"read {format_values(values, 3)} as missing ({row_count:,} of the rows)"
        return {action: {"missing": {self.name: values}}} if len(values) <= 10 else {}

    def _parse_cells(self) -> None:
        texts, self._numbers = self._cells, np.full(len(self._cells), np.nan)
        if not self._table.delimiter:  # a workbook's numbers need no parsing
            self._numbers = np.array([cell if type(cell) is float else np.nan for cell in texts])
            texts = [str(texts[i]) for i in np.flatnonzero(np.isnan(self._numbers))]
        self._text = "\0" + "\0".join(texts)
        has_marks = "." in self._text or "," in self._text
        mark = (detect_mark(texts) or self._choose_mark(texts)) if has_marks else "."
        self._numbers[np.isnan(self._numbers)] = parse_numbers(texts, mark, "_" in self._text)
        self._numbers[np.abs(self._numbers) > 1e100] = np.nan

    def _choose_mark(self, texts: list[str]) -> str:
        """Resolve a column in which every number, such as 1,234, has two readings."""
        example = next((t for t in texts if re.search("[.,]", t) and get_valid_marks(t)), "")
        declared = self._arguments.get("decimal")
        if declared or not example or self.role == "outcome" or self._is_categorical:
            return declared or "."
        has_hundreds = any(re.fullmatch(r"\D*\d{3}\D*", text) for text in texts)
        order = ",." if has_hundreds == ("." in example) else ".,"  # the likelier first
        known = [mark for mark in order if mark in self._table.conventions]
        if self._table.delimiter == "," and "." in example and order[0] == "." and "," not in known:
            return "."
        readings = {mark: parse_numbers([example], mark)[0] for mark in known + list(order)}
        remedies = {f"read it as {n:.15g}": {"decimal": mark} for mark, n in readings.items()}
        if len(known) == 1:
            note = f"In {self.name!r}, {example!r} follows the decimal mark of other columns."
            self.findings.append(Finding(note, dict(list(remedies.items())[1:])))
        else:
            problem = "which could have a decimal mark or a thousands separator"
            self._ask(np.array([cell == example for cell in self._cells]), problem, remedies)
        return next(iter(readings))

    def _find_missing(self) -> None:
        missing, cells = self._arguments.get("missing", {}), self._cells
        declared = missing.get(ALL_COLUMNS, []) + missing.get(self.name, [])
        codes = [get_value_key(value) for value in declared if get_valid_marks(value)]
        markers = {"", *map(fold_cell, declared), *([] if self._is_categorical else MISSING_WORDS)}
        keys = {i: fold_cell(cells[i]) for i in np.flatnonzero(np.isnan(self._numbers))}
        self._is_missing, is_ambiguous = np.isin(self._numbers, codes), np.zeros(len(cells), bool)
        self._is_missing[[i for i, key in keys.items() if key in markers]] = True
        words = set(keys.values()) - markers
        ambiguous = set() if self._is_categorical or "+" in words else words & AMBIGUOUS_WORDS
        is_ambiguous[[i for i, key in keys.items() if key in ambiguous]] = True
        is_text = words > ambiguous and 2 * len(keys) > len(cells) and self.role in ("", "category")
        if is_text and ambiguous:
            is_rare = is_ambiguous[self._codes].sum() < max(3, len(self._codes) / 10)
            if not (is_rare and ambiguous <= self._table.conventions) or self._text.isupper():
                remedies = self.categorize | self._get_missing_remedy(is_ambiguous)
                self._ask(is_ambiguous, "which could be a category or a missing value", remedies)
        self._is_missing |= is_ambiguous
        if found := format_values(filter(None, self._get_texts(self._is_missing))):
            remedies = self.categorize if is_text and not declared else {}
            self.findings.append(Finding(f"In {self.name!r}, read {found} as missing.", remedies))

    def _choose_role(self) -> None:
        present, name, row_count = ~self._is_missing, self.name, len(self._codes)
        sample = [format_cell(self._cells[i]) for i in np.flatnonzero(present)[:8]]
        is_word, examples = present & np.isnan(self._numbers), format_values(sample[:2])
        numbers = self._numbers[present & ~is_word]
        is_whole, word_count = (numbers == numbers.round()).all(), len(self._get_texts(is_word))
        number_count = len(np.unique(numbers)) if is_whole or word_count else 0
        is_code = is_whole and word_count > max(5, number_count / 10)  # such as A17 beside 204
        is_mostly_words = 2 * is_word[self._codes].sum() > present[self._codes].sum()
        date_count = sum(bool(_DATE.fullmatch(text)) for text in sample)
        is_unique = number_count + word_count == row_count
        has_id_name = _ID_NAME.fullmatch(name) or (is_unique and _SERIAL_NAME.fullmatch(name))
        if name in self._table.unnamed and sample:
            self._omit("has no name and labels the rows", {})
            if name != "column 1" or not is_unique:
                self.findings, problem = [], "but no name. Check that row for an extra separator"
                self._ask(present, problem, self.drop | self.quantify | self.categorize)
        elif date_count > len(sample) * (0.5 if word_count else 0.99):
            self._omit(f"holds dates or times ({examples})", self.categorize)
        elif is_code or (is_mostly_words and number_count < min(word_count + 1, 5)):
            self._plan_text()
        elif is_whole and number_count > 2 and (has_id_name or _ZERO_PADDED.search(self._text)):
            self._omit(f"looks like an id ({examples})", self.quantify | self.categorize)
        else:
            self._plan_numbers()
            is_serial = number_count == row_count and np.ptp(numbers) < 2 * row_count
            if row_count >= 10 and not word_count and (is_serial or 2 < number_count < 10):
                note = f"Read {name!r} as a quantity, but its numbers may only be labels."
                self.findings.append(Finding(note, self.drop if is_serial else self.categorize))

    def _plan_numbers(self) -> None:
        """Cells that raise a question are masked, as its first remedy usually would mask them."""
        numbers = np.where(self._is_missing, np.nan, self._numbers)
        if (is_word := np.isnan(numbers) & ~self._is_missing).any():
            is_numeral = get_valid_marks(self._get_texts(is_word)[0])
            is_few = not is_numeral and len(self._cells) <= MAX_CATEGORIES
            remedies = (self.categorize if is_few else {}) | self._get_missing_remedy(is_word)
            problem = "too large or with the other decimal mark" if is_numeral else "among numbers"
            self._ask(is_word, problem, remedies | self.drop)
        elif units := [unit for unit in UNITS if unit in self._text]:
            is_other = (abs(numbers) > 0) & [units[0] not in str(cell) for cell in self._cells]
            self.findings.append(Finding(f"In {self.name!r}, dropped the {units[0]} sign."))
            if is_other.any() and (len(units) > 1 or units == ["%"]):
                self._ask(is_other, f"but other rows are in {units[0]}: use one unit", self.drop)
                numbers[is_other] = np.nan
        extremes = [function.reduce(numbers, initial=np.nan) for function in (np.fmin, np.fmax)]
        for code in (extreme for extreme in extremes if _MISSING_CODE.fullmatch(f"{extreme:g}")):
            is_code, rest = numbers == code, numbers[abs(numbers - code) > 0]
            if len(rest) and self.name not in self._arguments.get("numbers", []):
                is_isolated = abs(rest - code).min() > np.ptp(rest) > 0
                is_repeated = is_code[self._codes].sum() > 1 or abs(code) >= 999
                if (is_isolated and is_repeated) or code < 0 <= rest.min():
                    remedies = self._get_missing_remedy(is_code) | self.quantify
                    self._ask(is_code, "far from the rest, like a code for missing", remedies)
                    numbers[is_code] = np.nan
        self.role, self.values = self.role or "number", numbers[self._codes]

    def _plan_text(self) -> None:
        self._plan_categories()
        count, row_count = len(self.labels), np.sum(~np.isnan(self.values))
        units = {(match := _MEASURE.fullmatch(text)) and match[1] for text in self.labels}
        remedies = self.categorize | self.drop if 5 * count < row_count else self.drop
        if count > 2 and len(units) == 1 and None not in units:
            self._ask(~self._is_missing, "with a unit. Move that to the column's name", remedies)
        elif count > max(min(row_count / 2, max(row_count / 5, MAX_CATEGORIES)), 4):
            self._omit(f"has {count:,} different values, like an id or free text", self.categorize)
        elif count > MAX_CATEGORIES:
            self._ask(~self._is_missing, f"one of {count:,} categories", remedies)

    def _plan_categories(self) -> None:
        """Categories in numeric or alphabetical order, each under its commonest spelling."""
        present = np.flatnonzero(~self._is_missing)
        texts, numbers = [format_cell(self._cells[i]) for i in present], self._numbers[present]
        keys: list[Any] = [(k := fold_cell(t), t * bool(_GENOTYPE.fullmatch(k))) for t in texts]
        if not (np.isnan(numbers).any() or _ZERO_PADDED.search(self._text)):
            pairs = zip(numbers.tolist(), texts, strict=True)  # 1.0 is 1, but 1.10 is not 1.1
            keys = [(n, text if n % 1 else text.strip("+-.,0123456789")) for n, text in pairs]
        groups: dict[Any, Counter[str]] = {key: Counter() for key in sorted(set(keys))}
        for key, text, count in zip(keys, texts, np.bincount(self._codes)[present], strict=True):
            groups[key][text] += int(count)
        if merged := "; ".join([format_values(g) for g in groups.values() if len(g) > 1][:5]):
            self.findings.append(Finding(f"In {self.name!r}, merged these spellings: {merged}."))
        indices, values = {k: i for i, k in enumerate(groups)}, np.full(len(self._cells), np.nan)
        values[present] = [indices[key] for key in keys]
        self.labels = [max(sorted(group), key=group.__getitem__) for group in groups.values()]
        self.role, self.values = self.role or "category", values[self._codes]


class Plan:
    """`y` and `counts` cover the rows that have an outcome. A dropped row's count is 0."""

    def __init__(self, table: Table, arguments: Arguments) -> None:
        self.arguments = arguments = dict(arguments)
        for key, value in arguments.items():  # use the table's own spelling of each column name
            if key in ("target", "count_column"):
                arguments[key] = table.find_column(value)
            elif key in ("drop", "categories", "numbers"):
                arguments[key] = list(map(table.find_column, value))
            elif isinstance(value, dict):
                arguments[key] = {table.find_column(k, ALL_COLUMNS): v for k, v in value.items()}
        self.outcome = Column(table, arguments["target"], arguments, "outcome", ...)
        rows = ~np.isnan(self.outcome.values)  # nothing in the other rows may cause a question
        self.findings: list[Finding] = []
        numbers = np.array(table.row_numbers[table.rows])[rows]
        self._plan_classes(self.outcome.values[rows].astype(int), numbers)
        roles = dict.fromkeys(arguments.get("drop", []), "omitted")
        roles[arguments.get("count_column")] = "number"
        self.columns = dict.fromkeys(table.indices, self.outcome)
        for name in self.columns.keys() - {self.outcome.name}:
            self.columns[name] = Column(table, name, arguments, roles.get(name, ""), rows)
        self.features = [c for c in self.columns.values() if c.role in ("number", "category")]
        self._plan_counts(self.outcome.values[rows])
        self._plan_rows(len(rows))
        self.findings += table.findings + [f for c in self.columns.values() for f in c.findings]
        self.questions = [finding for finding in self.findings if finding.is_question]

    def _plan_classes(self, codes: np.ndarray, row_numbers: np.ndarray) -> None:
        name, labels, sizes = self.outcome.name, self.outcome.labels, np.bincount(codes)
        positive, ranked = self.arguments.get("positive"), [labels[i] for i in np.argsort(-sizes)]
        text = f"The outcome {name!r} needs 2 values, not {len(labels)} ({format_values(ranked)})."
        if len(labels) < 2:
            raise ValueError(f"{text} Choose another column, or fill in its blank cells.")
        if not positive and len(labels) > 2:
            group, rare = labels[1:] if labels[0].isdigit() else ranked[1:2], ranked[2:]
            remedies: Any = {f"take {format_values(group)} as positive": {"positive": group}}
            drop = {f"drop the rows with {format_values(rare)}": {"missing": {name: rare}}}
            is_stray = np.sort(sizes)[:-2].sum() < max(2, len(codes) / 50)  # such as a typo
            text += f" The rarest is in row {row_numbers[sizes[codes].argmin()]}."
            remedies = drop | remedies if is_stray else remedies | drop
            if 2 * len(labels) > len(codes) and all(map(str.isdigit, labels)):
                advice = "give successes and failures a row each, and set count_column=."
                remedies, text = {}, f"{text} If it counts successes out of trials, {advice}"
            self.findings.append(Finding(text, remedies if len(labels) <= 20 else {}, True))
        elif not positive:
            first, second = map(fold_cell, labels)
            is_negated: Any = re.fullmatch(f"(no|not|non){re.escape(first)}", second)
            is_negated = is_negated or (_NEGATIVE.match(second) and not _NEGATIVE.match(first))
            positive = [labels[0 if is_negated else 1]]
        chosen: set[Any] = {find_label(labels, value) for value in positive or []}
        if None in chosen or len(chosen) == len(labels):
            raise ValueError(f"positive= must be part of {format_values(labels)}, got {positive}.")
        self.y = np.isin(codes, list(chosen)).astype(np.int64)
        self.classes = [[v for i, v in enumerate(labels) if (i in chosen) == y] for y in (0, 1)]
        self.class_names = (" or ".join(self.classes[0]), " or ".join(self.classes[1]))

    def _plan_counts(self, outcomes: np.ndarray) -> None:
        """Set `counts` from `count_column`, or ask about a column that seems to hold counts."""
        self.counts, name = np.ones(len(self.y), np.int64), self.arguments.get("count_column")
        for column in (c for c in self.features if c.name == name or _COUNT_NAME.fullmatch(c.name)):
            counts = np.nan_to_num(column.values).clip(0, 1e12).astype(np.int64)
            is_count = column.role == "number" and not (abs(counts - column.values) > 0).any()
            if column.name == name and is_count:
                column.role, self.counts = "count", counts
            elif is_count and not name and column.name not in self.arguments.get("numbers", []):
                others = [other.values for other in self.features if other is not column]
                rows = list(zip(outcomes, *others, strict=True))
                if len(set(rows)) == len(rows) > 1.3 * len({row[1:] for row in rows}):
                    remedies = {"use it so": {"count_column": column.name}} | column.quantify
                    text = f"The column {column.name!r} seems to count each row's cases."
                    self.findings.append(Finding(text, remedies, is_question=True))
        if name and self.columns[name].role != "count":
            raise ValueError(f"count_column= needs a feature of whole numbers, unlike {name!r}.")

    def _plan_rows(self, row_count: int) -> None:
        """Drop the rows with missing values, but ask first if that loses over half of a class."""
        settled = (column for column in self.features if not column.has_question())
        gaps = {column.name: gap for column in settled if (gap := np.isnan(column.values)).any()}
        sizes, is_lost = np.bincount(self.y, minlength=2), np.zeros(len(self.y), dtype=bool)
        for name, gap in sorted(gaps.items(), key=lambda item: item[1].sum()):
            lost = np.bincount(self.y[is_lost | gap], minlength=2)
            is_severe = gap.mean() > 0.5 or ((2 * lost > sizes) & (lost >= sizes.clip(0, 10))).any()
            if is_severe and "" not in self.arguments.get("missing", {}).get(name, []):
                text = f"The column {name!r} is missing in {gap.sum():,} of {len(gap):,} rows."
                text += f" That would lose {lost[1]:,} of the {sizes[1]:,} positives."
                remedies = self.columns[name].drop | {"drop those rows": {"missing": {name: [""]}}}
                self.findings.append(Finding(text, remedies, is_question=True))
            else:
                is_lost |= gap
        self.counts[is_lost] = 0
        gaps = {self.outcome.name: np.isnan(self.outcome.values)} | gaps
        where = ", ".join(f"{gap.sum():,} in {name!r}" for name, gap in gaps.items() if gap.any())
        rows = f"Dropped {row_count - np.sum(~is_lost):,} of {row_count:,} rows for missing values"
        self.rows_note = Finding(f"{rows} ({where})." if where else f"Used all {row_count:,} rows.")
