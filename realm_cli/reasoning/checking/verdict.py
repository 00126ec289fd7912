"""Checks an answer statement by statement, numbers its sources, and withdraws what is not backed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from realm_cli.reasoning.checking.exact import is_reversed, lacking_name
from realm_cli.reasoning.checking.statements import Statement, statements_in
from realm_cli.reasoning.checking.support import Grounds, Support
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.reasoning.protocol import Reply, numbers_cited
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.figures import figures_given
from realm_cli.text.wording import terms, without_yes_or_no, yes_or_no

_ITEMS_KEPT = 0.6  # the share of a list that must pass


class Doubt(NamedTuple):
    sentence: str
    cause: str

    def __str__(self) -> str:
        return f"{self.sentence} ({self.cause})"


@dataclass
class Verdict:
    text: str = ""  # what passed, with the numbers of `sources`
    sources: list[Excerpt] = field(default_factory=list)  # of one sentence each
    exhibits: list[Exhibit] = field(default_factory=list)  # on which it rests
    doubts: list[Doubt] = field(default_factory=list)  # all that was taken out
    fault: str = ""  # why the answer as a whole fails, if it does

    def after(self, earlier: "Verdict") -> "Verdict":
        """If the model gave its answer up when it was doubted, the user is still told what that was."""
        return self if self.text or self.doubts else replace(self, doubts=earlier.doubts)


def check(reply: Reply, grounds: Grounds, numbered: Callable[[Sequence[int]], list[Exhibit]]) -> Verdict:
    if not (statements := statements_in(reply.text)):
        return Verdict(fault="the model says that the documents do not answer the question")
    head, *reasons = statements
    all_cited = numbered(numbers_cited(reply.text))
    supports: dict[Statement, Support] = {}
    for statement in reasons:
        supports[statement] = grounds.support(statement, numbered(statement.numbers) or all_cited)
        if reply.is_cut_short and statement is reasons[-1] and not statement.numbers:
            supports[statement] = Support(doubt="it was broken off")
        if not supports[statement].doubt:
            grounds.backed.append(statement.claim)
    given = list(supports.values())
    supports[head] = _support_of_head(head, given, grounds, numbered(head.numbers) or all_cited)

    verdict = _assemble(statements, supports)
    items = [not supports[statement].doubt for statement in statements if statement.is_item]
    if supports[head].doubt or not verdict.sources:
        verdict.fault = "the evidence does not back it"
    elif sum(items) < _ITEMS_KEPT * len(items):
        verdict.fault = "what is left of its list would pass for the whole"
    return verdict


def _support_of_head(
    head: Statement, given: list[Support], grounds: Grounds, cited: list[Exhibit]
) -> Support:
    """A direct answer that is no sentence rests on its reasons, and may add no name or figure to them."""
    reasons = [support for support in given if not support.doubt]
    claim = without_yes_or_no(head.claim)
    is_echo = yes_or_no(head.claim) is not None and terms(claim) <= terms(grounds.question)
    if not claim or (is_echo and reasons):  # "Yes, you are" says no more than "Yes"
        return Support() if reasons else Support(doubt="no reason that the evidence backs is given for it")
    known = "\n".join(
        [grounds.question, *grounds.backed, *(s.text for each in reasons for s in each.sources)]
    )
    adds = grounds.lacking(claim, known) or lacking_name(f"so {claim}", known)
    sums_up = terms(claim) <= terms("\n".join(grounds.backed))
    is_turned = not head.is_fragment and is_reversed(claim, grounds.backed)
    if reasons and not adds and (head.is_lead or (sums_up and not is_turned)):
        return Support()
    support = grounds.support(head, cited)
    if head.is_fragment and not head.is_lead and not support.doubt and not grounds.quotes:
        is_computed = any(exhibit.kind != "passage" for exhibit in support.exhibits)
        if adds and not is_computed and (given or figures_given(claim)):
            return Support(doubt=f"no backed reason gives {adds}")
    return replace(support, sources=()) if reasons and head.is_fragment else support


def _assemble(statements: list[Statement], supports: dict[Statement, Support]) -> Verdict:
    verdict, gap = Verdict(), ""
    for at, statement in enumerate(statements):
        support = supports[statement]
        gap = gap if "\n" in gap else statement.gap  # a line break outlives the sentence that followed it
        doubt = support.doubt or _doubt_of_lead(statement, statements[at + 1 :], supports)
        if doubt:
            verdict.doubts.append(Doubt(statement.text, doubt))
            continue
        verdict.sources += [source for source in support.sources if source not in verdict.sources]
        verdict.exhibits += [exhibit for exhibit in support.exhibits if exhibit not in verdict.exhibits]
        numbers = [verdict.sources.index(source) + 1 for source in support.sources]
        verdict.text += gap + _marked(statement, numbers)
        gap = ""
    verdict.text = verdict.text.strip()
    return verdict


def _doubt_of_lead(
    statement: Statement, following: list[Statement], supports: dict[Statement, Support]
) -> str:
    """ "There are five:" must not stand above three."""
    if not statement.is_lead or not following:
        return ""
    items = following[: next((at for at, each in enumerate(following) if not each.is_item), len(following))]
    lost = [each for each in items or following[:1] if supports[each].doubt]
    is_false = len(lost) == len(items or following[:1]) or (lost and figures_given(statement.text))
    return "what it leads up to is not backed" if is_false else ""


def _marked(statement: Statement, numbers: list[int]) -> str:
    marks = "".join(f"[{number}]" for number in numbers)
    if len(numbers) > 4:
        marks = f"[{min(numbers)}-{max(numbers)}]"
    if not marks or statement.is_code:
        return f"{statement.text}\n{marks}".strip()
    if (at := statement.numbers_at) is not None:
        return f"{statement.text[:at]} {marks}{statement.text[at:]}" if at else f"{marks} {statement.text}"
    return re.sub(r"[.。:]?$", rf" {marks}\g<0>", statement.text, count=1)
