"""Bytes as text in which one byte can be a whole word, since patterns give no coverage."""

import re


class Pieces:
    """ASCII stands for itself, and each higher byte for one of the words."""

    def __init__(self, *words):
        assert len(words) <= 128
        self._words = words
        self._table = {128 + n: words[n % len(words)] for n in range(128)}

    def text(self, data):
        return data.decode("latin-1").translate(self._table)

    def data(self, text):
        known = "|".join(map(re.escape, sorted(self._words, key=len, reverse=True)))
        coded = re.sub(known, lambda word: chr(128 + self._words.index(word[0])), text)
        return coded.encode("latin-1")


def pick(choices, byte):
    return choices[byte % len(choices)]
