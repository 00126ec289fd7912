"""What a backed answer must still say: that another document disagrees, or that it may be partial."""

from collections.abc import Sequence
from dataclasses import replace

from realm_cli.reasoning.checking.disagreement import find_rival
from realm_cli.reasoning.checking.verdict import Verdict
from realm_cli.reasoning.intent import wants_everything
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim
from realm_cli.text.wording import is_derived, is_stated

_PARTIAL = "This may be partial: it rests on the passages that matched best, not on every document."


def with_caveats(run: Run, verdict: Verdict, claims: Sequence[Claim]) -> Verdict:
    answer, sentences = verdict.text, list(verdict.sentences)
    stating = [] if run.explains else [s for s in sentences if is_stated(answer, run.question, s.text)]
    # A total that a document itself gives as one is whole.
    if wants_everything(run.question) and not any(wants_everything(s.text) for s in stating):
        return replace(verdict, text=f"{answer}\n\n{_PARTIAL}")
    if not stating or is_derived(answer, run.question):
        return verdict
    # After a hop, only the last sub-question says what the value is of.
    asked = [c.about for c in claims if not c.is_paragraph and is_stated(answer, run.question, c.text)]
    cited = stating[-1]
    if not (rival := find_rival(run, asked[-1] if asked else run.question, answer, cited)):
        return verdict
    text = (
        f"The documents disagree: {answer} in {cited.result.relative} [{sentences.index(cited) + 1}], "
        f"{rival.value} in {rival.sentence.result.relative} [{len(sentences) + 1}]."
    )
    return replace(verdict, text=text, sentences=[*sentences, rival.sentence])
