"""The project's documented definitions, searchable by likeness.

An answer depends only on what the index holds now, never on the order in which it came.
"""

import math
import threading
from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from os import PathLike
from os.path import realpath
from typing import NamedTuple

import numpy as np

from sscs_core.features.words import FUNCTION_WORDS, stem, stems, subtokens
from sscs_core.project.entries import Entry, Profile
from sscs_core.project.likeness import Comparer, Signals, likeness
from sscs_core.records import Example, Kind, Param

_SHORTLIST = 24
_NAME_WEIGHT = 3.0


class _Held(NamedTuple):
    path: str
    order: int  # in its file
    entry: Entry


class _Shelf:
    """An inverted index of the entries that may stand as examples for one another."""

    def __init__(self) -> None:
        self.held: list[_Held | None] = []
        self.scales = array("d")  # zero for an entry that has gone
        self.postings: defaultdict[str, array[int]] = defaultdict(lambda: array("i"))
        self.gone: Counter[str] = Counter()  # of each term's postings
        self.slots: defaultdict[str, list[int]] = defaultdict(list)
        self.described: defaultdict[Param, list[tuple[int, str]]] = defaultdict(list)
        self.size = 0

    def add(self, held: _Held) -> None:
        slot, terms = len(self.held), _terms(held.entry.profile)
        self.held.append(held)
        self.scales.append(sum(terms.values()) ** -0.5)
        self.slots[held.path].append(slot)
        self.size += 1
        for term in terms:
            self.postings[term].append(slot)
        for param, text in held.entry.descriptions:
            self.described[param].append((slot, text))

    def remove(self, path: str) -> None:
        for slot in self.slots.pop(path, ()):
            if held := self.held[slot]:
                self.gone.update(_terms(held.entry.profile).keys())
            self.held[slot], self.scales[slot] = None, 0
            self.size -= 1

    def compacted(self) -> "_Shelf":
        if len(self.held) <= 2 * self.size + 64:
            return self
        shelf = _Shelf()
        for held in filter(None, self.held):
            shelf.add(held)
        return shelf

    def shortlist(self, profile: Profile) -> list[tuple[float, _Held]]:
        """Return the entries that share the most rare terms, each with a cosine-like score."""
        terms = _terms(profile)
        counts = {t: len(self.postings.get(t, ())) - self.gone.get(t, 0) for t in terms}
        rarity = {t: math.log1p(self.size / max(counts[t], 1)) for t in terms}
        present = [term for term in terms if counts[term]]
        if not present:
            return []
        postings = [np.frombuffer(self.postings[term], np.intc) for term in present]
        weights = np.repeat([terms[t] * rarity[t] for t in present], [len(p) for p in postings])
        scores = np.bincount(np.concatenate(postings), weights, len(self.held)) * self.scales
        scores *= sum(terms.values()) ** 0.5 / sum(terms[t] * rarity[t] for t in terms)
        cutoff = np.partition(scores, -_SHORTLIST)[-_SHORTLIST] if len(scores) > _SHORTLIST else 0
        slots = np.flatnonzero((scores >= cutoff) & (scores > 0)).tolist()
        found = [(float(scores[slot]), held) for slot in slots if (held := self.held[slot])]
        return sorted(found, key=lambda pair: (-pair[0], pair[1][:2]))[:_SHORTLIST]


class ExampleIndex:
    """Holds each file's entries. Any thread may call any method."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._files: dict[str, Sequence[Entry]] = {}
        self._shelves: defaultdict[tuple[str, bool], _Shelf] = defaultdict(_Shelf)

    def put(self, path: PathLike[str], entries: Sequence[Entry]) -> None:
        """Replace a file's entries; with none, forget it."""
        key = _key(path)
        with self._lock:
            if self._files.get(key, []) == entries:
                return
            self._files[key] = entries
            for label, shelf in self._shelves.items():
                shelf.remove(key)
                self._shelves[label] = shelf.compacted()
            for order, entry in enumerate(entries):
                self._shelves[_label(entry.profile)].add(_Held(key, order, entry))
            if not entries:
                del self._files[key]

    def candidates(self, path: PathLike[str], profile: Profile) -> list[tuple[Entry, Signals]]:
        """Return the shortlist for a definition, without the definition itself."""
        key, comparer = _key(path), Comparer(profile)
        with self._lock:
            shortlist = self._shelves[_label(profile)].shortlist(profile)
        return [
            (held.entry, comparer.signals(held.entry, score, held.path == key))
            for score, held in shortlist
            if held.path != key or held.entry.profile != profile
        ]

    def examples(self, path: PathLike[str], profile: Profile, count: int) -> tuple[Example, ...]:
        """Return the likeliest entries that say different things, best first."""
        distinct: dict[str, Entry] = {}
        for entry, _ in sorted(self.candidates(path, profile), key=lambda c: -likeness(c[1])):
            distinct.setdefault(entry.summary, entry)
        return tuple(entry.example for entry in list(distinct.values())[:count])

    def description(self, path: PathLike[str], profile: Profile, param: Param) -> str | None:
        """Return the project's own words for a parameter of this name, type and default."""
        key = _key(path)
        with self._lock:
            shelf = self._shelves[_label(profile)]
            listed = shelf.described.get(param, ())
            others = [(text, held) for slot, text in listed if (held := shelf.held[slot])]
        others = [(t, h) for t, h in others if h.path != key or h.entry.profile != profile]
        # A file's own usage comes first; one name often means many things across a project.
        near = [(text, held) for text, held in others if held.path == key]
        supported = frozenset(map(stem, profile.words)) | FUNCTION_WORDS
        for group in filter(None, (near, others)):
            best, count = Counter(text for text, _ in group).most_common(1)[0]
            if 2 * count <= len(group):
                continue
            # A text that speaks of its own function's doings does not carry over.
            sources = (held.entry.profile for text, held in group if text == best)
            fits = any(stems(best) & _particular(source) <= supported for source in sources)
            if fits and (group is near or count > 1 or len(subtokens(param.name or "")) > 1):
                return best
        return None


def _particular(profile: Profile) -> frozenset[str]:
    return stems(profile.name, profile.owner, *(param.name or "" for param in profile.params))


def _key(path: PathLike[str]) -> str:
    return realpath(path)


def _label(profile: Profile) -> tuple[str, bool]:
    return profile.language, profile.kind is Kind.CLASS


def _terms(profile: Profile) -> dict[str, float]:
    terms = dict.fromkeys(profile.words, 1.0)
    terms |= {f"name {stem(word)}": _NAME_WEIGHT for word in subtokens(profile.name)}
    return terms | {f"whole {profile.name}": _NAME_WEIGHT, f"owner {profile.owner}": _NAME_WEIGHT}
