"""The one check, of a statement against all that it rests on."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from realm_cli.reasoning import prompts
from realm_cli.reasoning.checking.entailment import Judge, covering, follows
from realm_cli.reasoning.checking.exact import has_words, is_reversed, lacking, lacking_name
from realm_cli.reasoning.checking.statements import Statement
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.figures import figures_claimed
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import terms, without_yes_or_no
from realm_cli.text.words import share_held

_OTHERS_TRIED = 2
_WORDS_HELD = 0.7  # the share of its words that the evidence must have, where entailment means nothing


@dataclass(frozen=True)
class Support:
    exhibits: Sequence[Exhibit] = ()
    sources: Sequence[Excerpt] = ()  # of one sentence each
    doubt: str = ""  # why the statement is not backed, if it is not


@dataclass
class Grounds:
    question: str
    exhibits: Sequence[Exhibit]
    judge: Judge
    quotes: Sequence[tuple[Exhibit, str]] = ()  # words that the model pointed to, and that are really there
    backed: list[str] = field(default_factory=list)  # the answer's statements that have passed

    def support(self, statement: Statement, cited: Sequence[Exhibit]) -> Support:
        """A model often gives the wrong number, so the passages most like the claim are tried as well."""
        claim = without_yes_or_no(statement.claim)
        # Only passages are read for their meaning, so a table would pass what the cited passage denies.
        kinds: tuple[str, ...] = ("passage", "result") if figures_claimed(claim) else ("passage",)
        if not cited:  # beside a result, its table would pass any count that is the number of a row
            has_result = any(each.kind == "result" for each in self.exhibits)
            kinds = ("passage", "files", "result" if has_result else "table")
        others = [each for each in self.exhibits if each.kind in kinds]
        nearest = _most_alike(claim, others)[:_OTHERS_TRIED]
        tried = [tuple(cited), *((each,) for each in nearest), tuple(dict.fromkeys([*cited, *nearest]))]
        doubts = []
        for exhibits in filter(None, dict.fromkeys(tried)):
            support = self._by(statement, claim, exhibits)
            if not support.doubt:
                return support
            doubts.append(support)
        return self._by_quotes(claim, cited) or next(iter(doubts), Support(doubt="there is no evidence"))

    def lacking(self, claim: str, evidence: str) -> str | None:
        results = "\n".join(each.body for each in self.exhibits if each.kind == "result")
        return lacking(claim, self._known(evidence), results)

    def _by(self, statement: Statement, claim: str, cited: Sequence[Exhibit]) -> Support:
        sources = _sources(claim, cited)
        evidence = "\n".join(_as_far_as_it_bears(exhibit, claim) for exhibit in cited)
        is_worded = not statement.is_code
        if missing := is_worded and (
            self.lacking(claim, evidence) or lacking_name(claim, self._known(evidence))
        ):
            return Support(doubt=f"the evidence that it cites lacks {missing}")
        if any(exhibit.kind != "passage" for exhibit in cited) or statement.is_lead:
            return Support(cited, sources)
        if statement.is_code or statement.is_fragment:
            is_backed = share_held(terms(claim), terms(self._known(evidence))) >= _WORDS_HELD
        else:
            is_backed = follows(claim, cited, self._stated_by_the_asker(), self.judge)
        return Support(cited, sources) if is_backed else Support(doubt="no words were found that back it")

    def _by_quotes(self, claim: str, cited: Sequence[Exhibit]) -> Support | None:
        """The checker's doubt condemns nothing: words that the model points to overrule it."""
        quotes = [(exhibit, words) for exhibit, words in self.quotes if exhibit in cited]
        in_view = self._known("\n".join(exhibit.text for exhibit in self.exhibits))
        if not quotes or self.lacking(claim, "\n".join(exhibit.text for exhibit in cited)):
            return None
        if lacking_name(claim, in_view) or is_reversed(claim, [words for _, words in quotes]):
            return None
        pointed_at = [each for exhibit, words in quotes for each in covering(words, exhibit.sentences)]
        return Support(cited, covering(claim, pointed_at))

    def _known(self, evidence: str) -> str:
        return "\n".join([prompts.today(), self.question, *self.backed, evidence])

    def _stated_by_the_asker(self) -> str:
        """What they say of their own case may be relied on, but not what they ask."""
        said = [self.question[start:end] for start, end in sentence_spans(self.question)[:-1]]
        return " ".join(sentence for sentence in said if sentence.endswith("."))


def found_in(words: str, exhibits: Sequence[Exhibit]) -> Exhibit | None:
    return next((each for each in exhibits if terms(words) and has_words(each.text, words)), None)


def _most_alike(claim: str, exhibits: Sequence[Exhibit]) -> list[Exhibit]:
    """A word counts for less the more of them have it, as those of a file's name do."""
    shared = {exhibit: terms(claim) & terms(exhibit.text) for exhibit in exhibits}
    holders = Counter(term for words in shared.values() for term in words)
    return sorted(shared, key=lambda each: -sum(1 / holders[term] for term in sorted(shared[each])))


def _sources(claim: str, cited: Sequence[Exhibit]) -> list[Excerpt]:
    if files := [source for exhibit in cited if exhibit.kind == "files" for source in exhibit.sources]:
        return files
    computed = [exhibit for exhibit in cited if exhibit.kind == "result" and exhibit.sources]
    others = [exhibit for exhibit in cited if exhibit.kind == "passage" or not computed]
    groups = [[each for exhibit in group for each in exhibit.sentences] for group in (others, computed)]
    return list(dict.fromkeys(source for group in groups for source in covering(claim, group)))


def _as_far_as_it_bears(exhibit: Exhibit, claim: str) -> str:
    """Any long table has any small figure somewhere, so only the rows that a claim names count."""
    if exhibit.kind != "table":
        return exhibit.text
    header, *rows = exhibit.body.splitlines()
    words = {term for term in terms(claim) if not term[0].isdigit() or len(term) > 3}
    return "\n".join([exhibit.label, header, *(row for row in rows if words & terms(row))])
