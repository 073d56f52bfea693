"""A sentence made from a name alone, for when the model has none to trust."""

from sscs_core.features.words import subtokens
from sscs_core.inference.articles import with_right_articles
from sscs_core.records import Ask, Code, Kind, Sentence, Task


def spelled_out(code: Code, ask: Ask) -> Sentence:
    """Spell out the name of what is asked about."""
    name = _words(code.name)
    if ask.task is Task.PARAM:
        text = f"the {_words(ask.subject).removeprefix('the ')}"
    elif ask.task is Task.RETURN:
        text = f"the result of {code.name}"
    elif ask.task is Task.RAISE:
        text = f"if {_with_article(_words(ask.subject.rpartition('.')[2]))} occurs"
    elif code.kind is Kind.CONSTRUCTOR:
        text = f"creates {_with_article(_words(code.owner or code.name))}"
    else:
        text = name
    return Sentence(f"{text[0].upper()}{text[1:]}.", 0.0, "name")


def _words(name: str) -> str:
    return " ".join(subtokens(name)) or name or "value"


def _with_article(noun: str) -> str:
    return with_right_articles(f"a {noun}")
