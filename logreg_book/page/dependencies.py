"""Find the earlier statements that a cell needs, so that it can run in a fresh namespace.

The unit is the statement because set-up and figure cells mix NumPy with matplotlib.
"""

from collections.abc import Sequence

from logreg_book.page.statements import Statement


def find_prerequisites(earlier: Sequence[Statement], cell: Sequence[Statement]) -> list[int]:
    """Return, in order, the indices in `earlier` of the statements to run before `cell`."""
    statements = [*earlier, *cell]
    writers: dict[str, int] = {}  # the last statement that bound or mutated each name
    iterator_names: set[str] = set()
    imported_names: set[str] = set()
    objects: dict[str, set[int]] = {}  # names that share data have an index in common
    closures: list[set[int]] = []  # each statement's index, and those of all that it needs
    always_required: set[int] = set()

    def resolve_names(names: frozenset[str]) -> tuple[set[int], set[str]]:
        """The statements that `names` need, and every name that calling them may read."""
        required: set[int] = set()
        visited: set[str] = set()
        pending = set(names)
        while pending:
            visited.add(name := pending.pop())
            if name in writers:
                for index in closures[writers[name]] - required:
                    required.add(index)
                    pending |= statements[index].late_reads - visited
        return required, visited

    for index, statement in enumerate(statements):
        if statement.is_function:
            required, mutated = resolve_names(statement.reads)[0], set()
        else:
            required, names = resolve_names(statement.reads | statement.late_reads)
            functions = [statements[i] for i in required if statements[i].is_function]
            mutated = (names & iterator_names).union(*(s.mutates for s in [statement, *functions]))
        changed = set().union(*(objects.get(name, ()) for name in mutated - imported_names))
        aliases = {name for name in objects if objects[name] & changed} - imported_names
        closures.append(required.union({index}, *(closures[writers[name]] for name in aliases)))
        writers |= dict.fromkeys(statement.binds | aliases | (mutated - imported_names), index)
        sources = statement.aliases | (statement.binds & statement.reads)
        shared = {index}.union(*(objects.get(name, ()) for name in sources - imported_names))
        objects |= dict.fromkeys(statement.binds, shared)
        iterator_names -= statement.binds
        imported_names -= statement.binds
        if statement.is_iterator:
            iterator_names |= statement.binds
        if statement.modules and not statement.is_function:
            imported_names |= statement.binds
        if statement.is_global or index >= len(earlier):
            always_required |= closures[index]

    # An exercise's check calls the cell's functions after the cell has run.
    late_reads = frozenset().union(*(statement.late_reads for statement in cell))
    return sorted(i for i in always_required | resolve_names(late_reads)[0] if i < len(earlier))
