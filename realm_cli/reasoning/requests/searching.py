"""What a search puts in view: the first look, and at a pause the best of what is not there yet."""

from realm_cli.reasoning.checking.citations import cite
from realm_cli.reasoning.events import Preview
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.reasoning.requests.tables import LIKELY, Tables, is_sheet_row
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result

FIRST_SEARCH = 12  # passages

_ALWAYS_READ = 2
_LEADING = 5
_TOKENS_A_PASSAGE = 100  # at least: a budget is not filled with ever less likely scraps
_LEAST_LOGIT = -9.0  # a passage less relevant than this to a further query would only distract
_RUNNER_UP_GAP = 3.0


def first_look(run: Run, tables: Tables, results: list[Result], budget: int) -> list[Exhibit]:
    """The likely passages; then, while the budget lasts, the runners-up and what the best leans on."""
    sheets = {result.relative for result in results[: _ALWAYS_READ + 1] if is_sheet_row(result)}
    others = results
    if sheets and not run.evidence.scope.file_id:  # a sheet's rows can take every place in a search
        others = run.evidence.search(run.text, FIRST_SEARCH, hidden=sheets)
    shown = tables.met_by(run.text, results, others, budget)
    prose = [result for result in others if not is_sheet_row(result)]
    leads = bool(shown) and is_sheet_row(results[0])
    always = 1 if leads else _ALWAYS_READ
    likely = prose[:always] + [result for result in prose[always:_LEADING] if result.score >= LIKELY]
    budget = budget // 2 if leads else budget
    rest = [result for result in prose[: budget // _TOKENS_A_PASSAGE] if result not in likely]
    around = run.searcher.surroundings(prose[0]) if prose else []
    wanted = [*rest[:1], *around[:1], *rest[1:], *around[1:]]
    passages = list(map(Exhibit.of, run.evidence.fit(run.evidence.reading.topic, likely, wanted, budget)))
    return shown + passages if leads else passages + shown


def search_further(run: Run, tables: Tables, query: str, thought: str, budget: int) -> list[Exhibit]:
    evidence, hops = run.evidence, run.settings.hops
    if hops and query == run.text:  # it has to go further than the first look did
        hops += 1
    most = max(_LEADING, budget // (2 * _TOKENS_A_PASSAGE))
    passages_seen = sum(exhibit.kind == "passage" for exhibit in evidence.exhibits)
    found = evidence.search(query, most + passages_seen, hops=hops, reasoning=thought)
    if run.profile.confirms_queries:  # it would read the rows by eye
        found = [result for result in found if not is_sheet_row(result)]
    shown = tables.met_by(query, found, found, 2 * budget)
    new = [r for r in found if evidence.is_unseen(r) and not (shown and is_sheet_row(r))][:most]
    logits = run.searcher.direct_logits(query, new)
    gap = _RUNNER_UP_GAP * most / _LEADING
    least = max([_LEAST_LOGIT, *(logit - gap for logit in logits.values())])
    wanted = [result for result in new if result.hop or logits[result] >= least]
    if found and not shown and found[0] not in new:  # what is missing may stand just after what is in view
        wanted[1:1] = list(filter(evidence.is_unseen, run.searcher.surroundings(found[0])))[:1]
    return shown + evidence.unseen(evidence.fit(query, wanted[:1], wanted[1:], budget))


def preview(run: Run, best: Result) -> Preview:
    sentences = Excerpt.whole(best).split()
    logits = run.searcher.relevance(run.evidence.reading.topic, [sentence.text for sentence in sentences])
    return Preview(best.text, cite(best, *sentences[logits.index(max(logits))].spans))
