"""For a model that misreads tables: it is led into a query, and has to come to one result twice."""

from collections.abc import Generator

from realm_cli.models.profile import GREEDY, Sampling
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.examples import QUERIES
from realm_cli.reasoning.requests.tables import Tables
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.writing import write_unseen

_SAMPLINGS = [GREEDY, *(Sampling(temperature=0.8, top_p=0.95, seed=seed) for seed in (1, 2))]
_QUERY_TOKENS = 96


def agreed_query(run: Run, tables: Tables, evidence: str) -> Generator[Event, None, str | None]:
    """A model that has understood the question writes a query with the same result again."""
    from realm_cli.tables.parsing import QueryError

    model, results = run.model, dict[tuple[str, ...], str]()  # the queries, by their first column
    prompt = model.chat.prompt(prompts.QUERY, QUERIES, prompts.request(evidence, run.text))
    if model.count(*prompt) + _QUERY_TOKENS > model.context_size:
        return None
    model.start(prompt)
    model.append("SELECT")
    mark, samplings, may_retry = model.mark(), list(_SAMPLINGS), True
    while samplings:
        model.rewind(mark)
        written = write_unseen(model, _QUERY_TOKENS, samplings.pop(0), (";", "\n\n", "```"))
        query = f"SELECT {written.text.strip()}"
        try:
            computed = tables.query(query)
        except QueryError as error:
            yield run.meter.record(query, decision=f"the query failed: {str(error).partition('. ')[0]}")
            told = prompts.defuse(prompts.QUERY_AGAIN.format(cause=error))
            again = [model.chat.next_request(), told, model.chat.reply(), "SELECT"]
            if may_retry and not results and model.count(*again) + _QUERY_TOKENS < model.room():
                model.append(*again)
                mark, samplings, may_retry = model.mark(), list(_SAMPLINGS), False
            continue
        if not computed.tables:  # its way to say that the tables do not hold it
            return None
        for column in zip(*computed.rows, strict=True):
            if column in results:
                return results[column]
        result = [row[0] for row in computed.rows]
        if any(result) and not computed.notes:
            results[tuple(result)] = query
        yield run.meter.record(query, decision=f"it gives {result[:3]}, which a second query must confirm")
    return None
