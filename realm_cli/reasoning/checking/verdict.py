"""Checks an answer sentence by sentence, numbers its sources, and withdraws what is not backed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from realm_cli.reasoning.answer import Reply
from realm_cli.reasoning.checking.entailment import Judge, Support, all_text, covering, find_support
from realm_cli.reasoning.checking.exact import lacking
from realm_cli.reasoning.question import Question
from realm_cli.retrieval.compression import Excerpt, Span
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import blames_evidence, names_in, terms, without_afterthought
from realm_cli.text.words import share_held

_CODE = re.compile(r"```.*?```", re.DOTALL)
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s+")
_ITEM = re.compile(rf"^{_BULLET.pattern}", re.MULTILINE)
_ITEMS_KEPT = 0.6  # the share of a list that must pass
_CODE_HELD = 0.7  # the share of a block's words that the evidence must hold
_FRAGMENT = 6  # words: a shorter item of a list is no claim without the words that lead up to it


@dataclass
class Verdict:
    answer: str = ""
    detail: str = ""
    sources: list[Excerpt] = field(default_factory=list)  # of one sentence each, as they are numbered
    withdrawn: list[str] = field(default_factory=list)
    lost: int = 0  # characters, of the sentences that were withdrawn whole
    fault: str = ""  # why the answer as a whole fails, if it does
    support: float = 0.0  # of its best sentence


def check(reply: Reply, question: Question, evidence: Sequence[Excerpt], judge: Judge) -> Verdict:
    verdict = Verdict()
    text = _cite(reply.answer if reply.is_open else reply.detail, question.text, evidence, judge, verdict)
    verdict.answer, verdict.detail = (text, "") if reply.is_open else (reply.answer, text)
    if not verdict.sources or not verdict.answer:
        verdict.fault = "the evidence does not back it"
    elif reply.is_open and len(_ITEM.findall(text)) < _ITEMS_KEPT * len(_ITEM.findall(reply.answer)):
        verdict.fault = "what is left of its list would pass for the whole"
    elif question.form == "fact" and blames_evidence(reply.detail):
        verdict.fault = "the model says that the passages leave it open"
    elif not reply.is_open and question.form != "yes-no":
        verdict.fault = _unbacked_part(reply.answer, f"{text}\n{all_text(verdict.sources)}", question.text)
    return verdict


def _cite(text: str, question: str, evidence: Sequence[Excerpt], judge: Judge, verdict: Verdict) -> str:
    """The sentences that pass, each with its sources' numbers. The verdict takes the sources and the rest."""
    kept, lead, done = "", "", 0
    is_lead_kept = is_item_dropped = False
    for start, end in _statements(text):
        gap, sentence, done = text[done:start], text[start:end], end
        if blames_evidence(sentence):  # true, perhaps, but no source can back it
            continue
        if sentence.endswith(":"):  # it stands or falls with what it leads up to
            lead, is_lead_kept = gap + sentence, False
            continue
        if is_item_dropped and "\n" not in gap:  # "It takes an hour" would now be said of the item before
            continue
        for wording in dict.fromkeys([sentence, without_afterthought(sentence)]):
            if not (support := _support_of(wording, lead, question, evidence, judge)).fault:
                break
            fault = support.fault
        verdict.support = max(verdict.support, support.chance)
        is_item_dropped = bool(support.fault and _BULLET.match(sentence))
        if support.fault:
            verdict.withdrawn.append(f"{sentence} ({support.fault})")
            verdict.lost += len(sentence)
            continue
        if wording != sentence:
            verdict.withdrawn.append(f"part of “{sentence}” ({fault})")
        sentence, is_code = wording, sentence.startswith("```")
        verdict.sources += [source for source in support.sources if source not in verdict.sources]
        marks = "".join(f"[{verdict.sources.index(source) + 1}]" for source in support.sources)
        if not is_lead_kept and not lacking(lead, all_text(evidence), question):
            kept += lead
        kept += gap + (
            f"{sentence}\n{marks}" if is_code else re.sub(r"[.。]?$", rf" {marks}\g<0>", sentence, count=1)
        )
        is_lead_kept = True
    return kept.strip()


def _support_of(
    sentence: str, lead: str, question: str, evidence: Sequence[Excerpt], judge: Judge
) -> Support:
    if sentence.startswith("```"):
        return _support_of_code(sentence, evidence)
    claim = sentence[bullet.end() :] if (bullet := _BULLET.match(sentence)) else sentence
    if lead and len(claim.split()) < _FRAGMENT:
        claim = f"{lead.strip().rstrip(':')} {claim}"
    return find_support(claim, evidence, question, judge)


def _statements(text: str) -> list[Span]:
    """Sentences, and blocks of code, which stand or fall whole."""
    spans: list[Span] = []
    done = 0
    for start, end in [*(block.span() for block in _CODE.finditer(text)), (len(text), len(text))]:
        spans += [(done + a, done + b) for a, b in sentence_spans(text[done:start])]
        spans += [(start, end)] * (end > start)
        done = end
    return spans


def _support_of_code(block: str, evidence: Sequence[Excerpt]) -> Support:
    """Entailment means nothing for code, so it must be the evidence's own, give or take a name."""
    code = block.partition("\n")[2]
    source = max(evidence, key=lambda excerpt: len(terms(code) & terms(excerpt.text)), default=None)
    if not source or (held := share_held(terms(code), terms(source.text))) < _CODE_HELD:
        return Support(0.0, fault="the evidence has no such code")
    return Support(held, covering(code, source.split())[:1])


def _unbacked_part(answer: str, checked: str, question: str) -> str:
    """The direct answer is read off the checked sentences, so it may add no name or figure to them."""
    known = terms(f"{checked} {question}")
    names = [f"“{name}”" for name in names_in(f"so {answer}") if not terms(name) <= known]
    missing = lacking(answer, checked, question) or next(iter(names), None)
    if not missing and terms(answer) and not terms(answer) & known:
        missing = f"“{answer}”"
    return f"its reason lacks {missing}" if missing else ""
