"""What kind of answer a question wants. The model says so; no rule looks at the wording."""

import re
from dataclasses import dataclass

from realm_cli.models.language import LanguageModel
from realm_cli.models.profile import GREEDY
from realm_cli.reasoning.prompts import HOW_TO_ANSWER, defuse
from realm_cli.reasoning.writing import write_unseen

_INSTRUCTIONS = """Label the question. Do not answer it. First give the form of its answer:
fact: a name, number, date, place or short phrase
yes-no: a yes or a no
explanation: several sentences or a list; how to do something, why, what a policy says
summary: a summary of one whole document
files: only if it asks which files mention some words; give the words in quotes
Then give the work that it takes:
lookup: it is written down in one place
reasoning: the asker's own case is set against a rule, or facts are joined, compared or calculated
everything: it is a total, count, ranking or list over a whole table or many documents"""
_EXAMPLES = (
    ("Who services the boiler?", "fact lookup"),
    ("what's the deal with company cars", "explanation lookup"),
    ("Does the lease allow subletting?", "yes-no lookup"),
    ("In which town was the author of Salt Orchard born?", "fact reasoning"),
    ("How do I reset the Quillon router?", "explanation lookup"),
    ("Summarise the pier survey", "summary lookup"),
    ("I bought it 14 months ago. Is it still under warranty?", "yes-no reasoning"),
    ("Wie lange ist die Kündigungsfrist?", "fact lookup"),
    ("Which supplier billed us the most?", "fact everything"),
    ("Can you tell me about the bike scheme?", "explanation lookup"),
    ("Which documents mention Tavin Labs?", 'files "Tavin Labs"'),
    ("I have a query about the pier survey. Who should I phone?", "fact lookup"),
    ("Which is older, Norrow Mill or Ketter Hall?", "fact reasoning"),
    ("Summarise the rules on pets in lease.pdf", "explanation lookup"),
    ("What are the steps for closing the shop?", "explanation lookup"),
    ("Are Odo Brell and Mira Sant from the same country?", "yes-no reasoning"),
    ("How much do I get for mileage?", "fact lookup"),
)
_LABEL_TOKENS = 24


@dataclass(frozen=True)
class Question:
    text: str
    form: str = "fact"  # a key of `HOW_TO_ANSWER`
    needs_reasoning: bool = False
    needs_everything: bool = False  # one passage that is missed makes the answer wrong
    term: str = ""  # for the form "files": the words to look for


def understand(model: LanguageModel, text: str) -> Question:
    """A label that makes no sense gives an explanation, the form that cuts nothing off."""
    prompt = model.chat.prompt(_INSTRUCTIONS, _EXAMPLES, defuse(text))
    if model.count(*prompt) + _LABEL_TOKENS > model.context_size:
        return Question(text, "explanation")
    model.start(prompt)
    label, _, quoted = write_unseen(model, _LABEL_TOKENS, GREEDY, ("\n",)).text.partition('"')
    words, term = re.findall(r"[\w-]+", label.lower()), quoted.partition('"')[0].strip()
    form = next((word for word in words if word in HOW_TO_ANSWER), "explanation")
    if form == "files" and not (term and term.casefold() in text.casefold()):
        form = "explanation"
    return Question(text, form, "reasoning" in words, "everything" in words, term)
