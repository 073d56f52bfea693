"""The retrieval baseline: plain TF-IDF over the subtokens of name, class and code."""

import math
from collections import Counter, defaultdict

from benchmarks.quality.projects import Function
from benchmarks.quality.sample import Project
from sscs_core.features.words import subtokens


def neighbours(project: Project, count: int = 2) -> dict[str, list[Function]]:
    """Return each target's nearest documented functions by cosine, the nearest first."""
    pool = [function for file in project.files.values() for function in file.functions]
    bags = [_bag(function.name, function.owner, function.code) for function in pool]
    spread = Counter(term for bag in bags for term in bag)
    rarity = {term: math.log((len(pool) + 1) / holders) for term, holders in spread.items()}
    postings: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)
    for at, bag in enumerate(bags):
        weights = {term: frequency * rarity[term] for term, frequency in bag.items()}
        length = math.hypot(*weights.values())
        for term, weight in weights.items():
            postings[term].append((at, weight / length))

    found = {}
    for target in project.targets:
        definition, scores = target.definition, [0.0] * len(pool)
        for term, frequency in _bag(definition.name, definition.owner, target.code).items():
            for at, weight in postings.get(term, ()):
                scores[at] += frequency * rarity[term] * weight
        ranked = sorted(range(len(pool)), key=scores.__getitem__, reverse=True)
        found[target.id] = [pool[at] for at in ranked[:count]]
    return found


def _bag(name: str, owner: str, code: str) -> dict[str, float]:
    # Damped counts make a stronger baseline than raw ones, by up to 2 BLEU on validation.
    counts = Counter(subtokens(f"{name} {owner} {code}"))
    return {term: 1 + math.log(count) for term, count in counts.items()}
