"""Who says whether a claim follows from a premise."""

from realm_cli.config import DEFAULT_CHECKER
from realm_cli.models.encoders.runtime import Checker
from realm_cli.models.language import LanguageModel
from realm_cli.reasoning.checking.entailment import Judge
from realm_cli.reasoning.prompts import defuse
from realm_cli.reasoning.writing import share_of_yes
from realm_cli.text.wording import may_be_english

_INSTRUCTIONS = (
    "You check claims against a text. A claim holds only if the text states it or clearly implies it."
)
_UNDECIDED, _UNOPPOSED = 0.4, 0.05


def chance_by(checker: Checker, premise: str, claim: str) -> float:
    """A loose paraphrase leaves the checker undecided. It is believed if nothing speaks against it."""
    follows, is_contradicted = checker.judge([(premise, claim)])[0]
    return 1 - is_contradicted if follows >= _UNDECIDED and is_contradicted < _UNOPPOSED else follows


def judge_by(checker: Checker | None, model: LanguageModel) -> Judge:
    """The checker where it can read the language, since it measures better; else the model itself."""

    def judge(premise: str, claim: str) -> float:
        if checker and (
            checker.name != DEFAULT_CHECKER or (may_be_english(premise) and may_be_english(claim))
        ):
            return chance_by(checker, premise, claim)
        request = f"Text: {premise}\nClaim: {claim}\nDoes the text state the claim? Reply Yes or No."
        model.start([])
        return share_of_yes(model, model.chat.prompt(_INSTRUCTIONS, (), defuse(request))) or 0.0

    return judge
