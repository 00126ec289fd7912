"""Which language a text is in, by its commonest small words, and the roots of words in that language."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

import Stemmer

from realm_cli.text.folding import fold
from realm_cli.text.words import STOP_WORDS, is_mostly_latin

ENGLISH = "english"
OTHER = "other"  # a script that none of the lists below is in
_FEWEST_SIGNS = 2
_SHORTEST_ROOT = 4
# By the name of the language's Snowball stemmer, where it has one.
_SMALL_WORDS = {
    "arabic": "في من على إلى أن التي الذي عن مع هذا كان ما هل",
    "czech": "se na je že ve pro jako ale jsou nebo který kdy kde byl",
    "danish": "og af er til på ikke det den med har som fra hvad hvor",
    "dutch": "de het een en van op dat niet zijn voor met wordt wat hoe",
    "finnish": "ja ei että oli ovat myös kuin mutta tai joka mikä missä",
    "french": "le la les des du et est une un dans pour que qui sur pas au de quel quelle",
    "german": "der die das und ist nicht mit von den dem des ein eine für auf im zu wie wer wird",
    "greek": "και το της του την των να με για που από είναι τι",
    "hindi": "का की के में है और से को पर यह ने",
    "hungarian": "az és hogy nem egy vagy meg csak volt hol mikor",
    "indonesian": "yang dan di ini itu dengan untuk dari tidak pada apa",
    "italian": "il di che la per una non con del della sono gli nel quale",
    "norwegian": "og av er til på ikke det den med har som fra hva hvor",
    "polish": "się na nie jest że oraz przez dla jak od czy który",
    "portuguese": "de da dos das que não uma um para com em os pelo qual",
    "romanian": "și în de la cu care este pentru din sunt să pe",
    "russian": "и в не на что с по как это из для от был где",
    "spanish": "el la los las de del que en una un por con para es se cuál",
    "swedish": "och att är på inte det den med för som från av vad",
    "turkish": "ve bir bu için ile olarak daha çok gibi olan nedir",
    "vietnamese": "của và là các được trong có một những cho không với",
}
_FOLDED = {name: frozenset(fold(words).split()) for name, words in _SMALL_WORDS.items()}


def language_of(text: str) -> str | None:
    """None for a text with too few small words to tell by, such as a table."""
    words = set(re.findall(r"[^\s\d.,;:!?()\"«»]+", fold(text)))
    signs = {name: len(words & small) for name, small in ({ENGLISH: STOP_WORDS} | _FOLDED).items()}
    best = max(signs, key=signs.__getitem__)
    if not is_mostly_latin(text) and (best == ENGLISH or signs[best] < _FEWEST_SIGNS):
        return OTHER
    return best if signs[best] >= _FEWEST_SIGNS else None


def letters_by_language(texts: Iterable[str]) -> Counter[str]:
    letters: Counter[str] = Counter()
    for text in texts:
        if language := language_of(text):
            letters[language] += len(text)
    return letters


def is_small_word(word: str, languages: Collection[str]) -> bool:
    return any(word in _FOLDED.get(language, ()) for language in languages)


def root(word: str, languages: Collection[str]) -> str | None:
    """The shortest stem that these languages give, with which the word's other forms begin."""
    stemmers = (Stemmer.Stemmer(name) for name in languages if name in Stemmer.algorithms())
    stems = (fold(stemmer.stemWord(word)) for stemmer in stemmers)
    return min((stem for stem in stems if len(stem) >= _SHORTEST_ROOT), key=len, default=None)
