from benchmarks.quality.review import items_of, sheet, tally

SAID = {"sscs": "Adds two numbers.", "chat": "Subtracts.", "nearest": "Add.", "name": "Add."}
RECORD = {
    "id": "p/a.py:1:add",
    "class": "",
    "code": "def add(a, b): return a + b",
    "reference": "The author's own words.",
    "outputs": {system: {"text": text} for system, text in SAID.items()},
    "descriptions": [],
}


def test_the_sheet_names_no_system_and_hides_the_reference():
    shown = "\n".join([*sheet(items_of([RECORD]))][1:])
    assert [shown.count(text) for text in SAID.values()] == [1] * 4
    assert not any(word in shown for word in (*SAID, "author"))


def test_verdicts_go_back_to_their_systems():
    [item] = items_of([RECORD])
    marks = {"Adds two numbers.": "T2", "Subtracts.": "C0", "Add.": "T1"}
    line = "1 " + " ".join(a + marks[text] for a, text in zip("abc", item.shown, strict=True))
    assert [*tally([item], line)][1:3] == [
        "| Summaries: sscs | 1 | 100.0% | 0.0% | 100.0% | 0.0% |",
        "| Summaries: chat | 1 | 0.0% | 100.0% | 0.0% | 100.0% |",
    ]
