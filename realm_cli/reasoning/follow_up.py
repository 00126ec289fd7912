"""Turns a follow-up ("and where was he born?") into a question that can be searched for by itself."""

from collections.abc import Sequence

from realm_cli.models.language import LanguageModel
from realm_cli.models.profile import GREEDY
from realm_cli.reasoning.prompts import defuse
from realm_cli.reasoning.writing import write_unseen
from realm_cli.text.wording import names_in, terms

Exchange = tuple[str, str]  # a question, and its answer or nothing

_EXCHANGES_SHOWN = 3
_ANSWER_CHARACTERS = 300
_REWORDING_TOKENS = 64
_LEAD = "Standalone question:"
_INSTRUCTIONS = (
    "Reword the follow-up so that it can be understood without the conversation. Put names from the "
    "conversation in the place of words that refer to it, and keep the language. Do not answer it. If it is "
    "about something new, repeat it unchanged."
)
_EXAMPLES: list[tuple[Exchange, str, str]] = [
    (("Who wrote Salt Orchard?", "Ines Valdry"), "and when did she die?", "When did Ines Valdry die?"),
    (("How much is the K2 valve?", "40 euros"), "what about the K5?", "How much is the K5 valve?"),
    (("Who built Norrow Mill?", "Odo Brell"), "how do I claim expenses?", "How do I claim expenses?"),
    (("Is there a bike scheme?", "Yes"), "go on", "Explain the bike scheme in detail."),
    (("Who makes the Quillon router?", "Tavin Labs"), "how heavy is it?", "How heavy is the Quillon router?"),
    (("Can tenants keep a dog?", "No"), "how come?", "Why can tenants not keep a dog?"),
    (("What is the rent for flats?", "900 euros"), "and for garages?", "What is the rent for garages?"),
    (("Who bought Tavin Labs?", "Arden Group"), "when?", "When did Arden Group buy Tavin Labs?"),
]


def reword(model: LanguageModel, question: str, earlier: Sequence[Exchange]) -> str:
    earlier = [(asked, answer[:_ANSWER_CHARACTERS]) for asked, answer in earlier[-_EXCHANGES_SHOWN:]]
    examples = [(_request([before], asked), f"{_LEAD} {whole}") for before, asked, whole in _EXAMPLES]
    prompt = model.chat.prompt(_INSTRUCTIONS, examples, _request(earlier, question))
    reworded = ""
    if model.count(*prompt, _LEAD) + _REWORDING_TOKENS < model.context_size:
        model.start(prompt)
        model.append(_LEAD)
        reworded = write_unseen(model, _REWORDING_TOKENS, GREEDY, ("\n",)).text.strip()
    said = terms(" ".join([question, *(text for exchange in earlier for text in exchange)]))
    keeps_names = terms(" ".join(names_in(question))) <= terms(reworded)
    if terms(reworded) and keeps_names and terms(" ".join(names_in(reworded))) <= said:
        return reworded
    # The model lost a name or made one up. A question with no name of its own is given the last one's words.
    return question if names_in(question) else f"{question} ({earlier[-1][0]})"


def _request(earlier: Sequence[Exchange], question: str) -> str:
    said = "".join(f"Q: {asked}\nA: {' '.join(answer.split()) or 'not found'}\n" for asked, answer in earlier)
    return defuse(f"{said}Follow-up: {question}")
