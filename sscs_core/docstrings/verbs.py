"""The verbs that open summaries, in both moods."""

import re

_VERBS = """
abort accept access accumulate acquire activate adapt add adjust advance aggregate align allocate
allow analyze annotate append apply approximate arrange ask assemble assert assign associate attach
attempt authenticate authorize await begin bind block break broadcast build cache calculate call
cancel capitalize capture cast catch change check choose clamp classify clean clear clip clone close
coerce collapse collect combine commit compare compile complete compose compress compute concatenate
configure confirm connect construct consume contain continue control convert copy count create crop
cut deactivate decide declare decode decompose decompress decorate decrease decrement decrypt define
delegate delete deliver derive describe deserialize destroy detach detect determine disable discard
disconnect discover dispatch display dispose divide do download drain draw drop dump duplicate edit
emit enable encode encrypt end enforce enqueue ensure enter enumerate escape establish estimate
evaluate examine exclude execute exit expand expect export expose extend extract fail feed fetch
fill filter finalize find finish fire fit fix flatten flip flush fold follow force forget format
forward free gather generate get give go grab grant group grow guess handle hash hide highlight hold
identify ignore implement import include increase increment indent indicate infer inform initialise
initialize initiate inject insert inspect install instantiate integrate intercept interpolate
interpret intersect invalidate invert invoke issue iterate join keep kill launch leave let limit
link list listen load locate lock log look loop make manage map mark marshal match measure merge
migrate modify mount move multiply navigate negate normalise normalize notify observe obtain offer
open optimize output override overwrite pack pad paint parse pass patch pause peek perform persist
pick place play plot poll pop populate post predict prepare prepend present prevent print process
produce prompt propagate provide prune publish pull purge push put query queue quote raise read
rebuild receive recompute record recover redirect reduce refresh register reject release reload
remove rename render reorder repeat replace report represent request require reserve reset reshape
resize resolve respond restart restore restrict resume retain retrieve retry return reverse revert
revoke rewrite roll rotate round run sample sanitize save scale scan schedule scroll search seek
select send separate serialize serve set shift show shrink shuffle shut sign signal simplify
simulate skip sleep slice solve sort spawn specify split start stop store stream strip submit
subscribe substitute subtract sum summarize supply support suppress suspend swap switch sync
synchronize take tell terminate test throw toggle tokenize trace track train transfer transform
translate traverse treat trigger trim truncate try turn undo uninstall unload unlock unmarshal
unpack unregister unset unsubscribe unwrap update upgrade upload use validate verify visit wait wake
walk warn watch wrap write yield zoom
"""
# After "List" or "Tests", these show that it is a noun.
_AFTER_A_NOUN = frozenset(
    {"of", "for", "that", "which", "is", "are", "used", "containing", "representing"}
    | {"case", "cases", "class", "function", "method", "handler", "hook", "callback", "object"}
)
_PHRASAL = re.compile(
    r"(?:check|wait|search|look|ask|listen|watch|poll|scan|prepare|register) for"
    r"|(?:check|assert|ensure|verify|validate|indicate|test|confirm|signal|specify|report) that"
    r"|dispose of|(?!test|list|map|cache|log|filter|sort|match|request|query)\w+ "
    r"(?:cases?|class|function|method|handler|hook|callback|object)"
)
_CLAUSE = re.compile(r"(?:if|when|whether|that|which|to|for|of|with|by|from|between|while|until)")
_JOINS = ("and", "or", "then")
_OBJECTS = frozenset({"a", "an", "the", "it", "its", "them", "their", "all", "any", "each"})


def _third_person(verb: str) -> str:
    if re.search(r"(?:s|x|z|ch|sh|o)$", verb):
        return verb + "es"
    return verb[:-1] + "ies" if re.search(r"[^aeiou]y$", verb) else verb + "s"


_THIRD = {verb: _third_person(verb) for verb in _VERBS.split()}
_BASE = {third: verb for verb, third in _THIRD.items()}


def is_imperative(sentence: str) -> bool | None:
    """Tell the mood of a sentence's opening verb, or None if it opens with no known verb."""
    words = sentence.lower().rstrip(".").split()
    words = words[_adverbs(words) :]
    first = words[0].rstrip(",") if words else ""
    verb = _BASE.get(first, first)
    if verb not in _THIRD:
        return None
    if words[1:] and words[1] in _AFTER_A_NOUN and not _PHRASAL.fullmatch(f"{verb} {words[1]}"):
        return None
    return verb == first


def in_mood(sentence: str, imperative: bool) -> str:
    """Inflect the opening verb, and those joined to it by "and" or "or"."""
    if is_imperative(sentence) in (None, imperative):
        return sentence
    forms = _BASE if imperative else _THIRD
    words = sentence.split(" ")
    last = first = _adverbs([word.lower() for word in words])
    for at in range(first, len(words)):
        word, before = words[at].rstrip(",."), words[at - 1]
        if _CLAUSE.fullmatch(word) and word not in ("of", "with", "from", "for"):
            break
        # Far from the first verb, only an object tells a verb from a noun.
        in_a_row = (at == last + 1 and before.endswith(",")) or (
            at == last + 2 and before in _JOINS
        )
        has_object = before in _JOINS and not _OBJECTS.isdisjoint(words[at + 1 : at + 2])
        form = forms.get(word.lower())
        if form and (at == first or in_a_row or has_object):
            words[at] = (form.capitalize() if word[0].isupper() else form) + words[at][len(word) :]
            last = at
    return " ".join(words)


def _adverbs(words: list[str]) -> int:
    return int(len(words) > 1 and words[0].endswith("ly") and words[0] not in _THIRD)
