"""A query over whole tables, or a calculation from figures in view. The model sees its result or error."""

import re
from collections.abc import Generator
from typing import TYPE_CHECKING

from realm_cli.reasoning import prompts
from realm_cli.reasoning.checking.exact import lacking_figure
from realm_cli.reasoning.events import Computation, Event
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.reasoning.requests.refusal import RequestError
from realm_cli.reasoning.requests.tables import Tables, row_excerpts
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.words import stems

if TYPE_CHECKING:
    from realm_cli.tables.querying import Computed

_OPERAND = re.compile(r"\d{4}-\d\d-\d\d|(?<![\w.])\d+(?:\.\d+)?")
# Of calendars, units, averages and rounding. No source gives them.
_CONSTANTS = {0, 1, 2, 3, 4, 7, 12, 24, 30, 52, 60, 100, 360, 365, 365.25, 1000, 1e6}


def compute(run: Run, tables: Tables, query: str, budget: int) -> Generator[Event, None, Exhibit]:
    from realm_cli.tables.parsing import QueryError

    try:
        computed = tables.query(query)
        sources = row_excerpts(computed.sources) if computed.tables else _sources_of_operands(run, query)
    except (QueryError, RequestError) as error:
        yield run.meter.record(query, paused=True, decision=f"the query failed: {str(error).rstrip('.')}")
        raise RequestError(error) from error
    yield run.meter.record(computed.query, paused=True, decision=_extent(computed))
    result = [computed.columns, *computed.rows]
    is_one_figure = not computed.tables and len(computed.columns) == 1
    lines = ["|".join(row) for row in (computed.rows if is_one_figure else result)]
    while len(lines) > 2 and run.model.count("\n".join(lines)) > budget:
        del lines[max(2, len(lines) * 3 // 4) :]
    remarks = [*computed.notes, *computed.doubts]
    if computed.tables and (len(computed.rows) != 1 or computed.is_cut):
        count = f"over {len(computed.rows)}" if computed.is_cut else len(computed.rows)
        remarks.insert(0, f"({count} rows, {len(lines) - 1} shown)")
    computation = Computation(computed.query, computed.covered, result, computed.is_cut)
    body = "\n".join([*lines, *remarks])
    return Exhibit("result", f"result of {query}", body, sources, computation, computed.doubts)


def _sources_of_operands(run: Run, query: str) -> list[Excerpt]:
    """For each figure, the sentence that has it and is most about the question."""
    exhibits, asked = run.evidence.exhibits, stems(run.text)
    in_view = f"{prompts.today()}\n{run.evidence.known}"
    sentences = [sentence for exhibit in reversed(exhibits) for sentence in exhibit.sentences]
    sentences.sort(key=lambda sentence: -len(stems(sentence.text) & asked))
    sources = []
    for operand in _OPERAND.findall(query):
        is_constant = "-" not in operand and float(operand) in _CONSTANTS
        if not is_constant and lacking_figure(operand, in_view):
            raise RequestError(f"{operand} is in neither the evidence nor the question")
        if not is_constant and lacking_figure(operand, run.text):
            sources += [each for each in sentences if not lacking_figure(operand, each.sentences[0])][:1]
    return list(dict.fromkeys(sources))


def _extent(computed: "Computed") -> str:
    if not computed.tables:
        return f"realm worked it out as {', '.join(cell for row in computed.rows[:1] for cell in row)}"
    extents = []
    for table in computed.tables:
        totals = f", leaving out {table.totals} of totals" if table.totals else ""
        extents.append(f"all {len(table.sources):,} rows of {table.relative}{totals}")
    return f"realm worked it out from {' and '.join(extents)}"
