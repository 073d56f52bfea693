from collections import Counter

import pytest

from benchmarks.quality import chat, probes, projects, sample, systems
from benchmarks.quality.nearest import neighbours
from benchmarks.quality.table import table
from sscs_core.languages.registry import LANGUAGES
from sscs_core.project.entries import documented
from sscs_core.records import SUMMARY, Sentence
from sscs_core.training.sources import Origin

FILES = {
    "py/shop.py": '''
class Cart:
    """Hold the goods of a customer."""
    def __len__(self):
        """Count the goods here."""
    def total_price(self):
        """Add up every price."""
        return sum(self.prices)
    def stub(self):
        """Leave this to a subclass."""  # later
    def lowest_price(self):
        """Lowest price."""
        return min(self.prices)
    def one(self):
        """Said of two functions."""
    def two(self):
        """Said of two functions!"""
''',
    "py/tests/test_shop.py": 'def check():\n    """Check the whole shop."""\n',
    "js/a.js": "f();\n/** An older doc. */ /** Draws a red square. */\nfunction draw() {}\n",
    "go/a.go": "package a\n\n// Run runs the job.\n// It blocks.\nfunc Run() {}\n",
}


@pytest.fixture
def draw(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def drawn(*names, size=10):
        origins = [
            Origin(name, name, "npm", "1", "MIT", "test", (), (), (), "", 0) for name in names
        ]
        return list(sample.draw_column("Go", origins, tmp_path, size, tmp_path / "work"))

    return drawn


def test_targets_follow_the_rule(draw):
    references = [t.reference for project in draw("py", "js", "go") for t in project.targets]
    assert references == [
        "Add up every price.",
        "Leave this to a subclass.",
        "Draws a red square.",
        "Run runs the job.",
    ]


def test_no_system_can_see_a_targets_doc(draw):
    for project in draw("py", "js", "go"):
        for target in project.targets:
            definition = target.definition
            assert definition.doc is None and not definition.is_broken
            visible = repr(project.files) + target.code + definition.file.source.data.decode()
            assert target.reference.partition(" ")[2] not in visible
            assert "older" not in visible


def test_projects_share_a_column_and_a_second_draw_is_cached(draw, monkeypatch):
    first = [[target.id for target in each.targets] for each in draw("py", "go", size=2)]
    assert list(map(len, first)) == [1, 1]
    monkeypatch.setattr(projects, "map_files", None)
    assert [[target.id for target in each.targets] for each in draw("py", "go", size=2)] == first


def test_the_nearest_function_shares_rare_words(draw):
    [project] = draw("py")
    assert neighbours(project)[project.targets[0].id][0].name == "lowest_price"


def test_a_stored_reply_is_used_only_for_the_prompt_it_answered(draw, tmp_path):
    [target] = draw("go")[0].targets
    turns = chat.conversation(target, [])
    chat.Store(tmp_path / "chat.jsonl").put(target.id, turns, "Runs.")
    store = chat.Store(tmp_path / "chat.jsonl")
    assert store.get(target.id, turns) == "Runs."
    assert store.get(target.id, turns * 2) is None


@pytest.mark.parametrize(
    "reply",
    ["Runs it. Then stops.", "```java\n/**\n * Runs it.\n */", '"""Runs it."""', "// Runs it"],
)
def test_a_reply_is_cut_to_its_first_sentence(reply):
    assert chat.first_sentence(reply) == "Runs it."


def test_go_is_scored_with_its_name_and_a_gap_is_never_averaged_away(draw, tmp_path, monkeypatch):
    def write_all(author, jobs):
        source = "model" if author.settings.examples else "name"
        return [{SUMMARY: Sentence("Runs the job.", 1, source)} for _ in jobs]

    monkeypatch.setattr(systems.Author, "write_all", write_all)
    [project] = draw("go")
    records = systems.baseline_records(project, chat.Store(tmp_path / "none.jsonl"))
    systems.add_ours(project, records, None, descriptions=False)
    cells = (line.strip("| ").split(" | ") for line in table(records).splitlines())
    go = {row[0]: row[-1] for row in cells}
    assert go["SSCS"] == "100.0 / 100.0"
    assert go["SmolLM2-360M-Instruct, two examples"] == "1 missing"
    assert go["Fell back to the name"] == "0.0%"
    assert go["Fell back to the name, no examples"] == "100.0%"


def test_a_probes_rule():
    probe = probes.Probe(None, ["remove", "item|row"], ["^add", "first"])
    assert probe.faults("Deletes the rows that were added.") == []
    assert probe.faults("Inserts the first item.") == ["lacks remove", "has ^add", "has first"]


@pytest.mark.parametrize("name", ["tuning", "held_out"])
def test_copying_the_twin_or_a_vague_name_fails_every_probe(name):
    found = list(probes.read_probes(name))
    assert Counter(probe.file.language.name for probe in found) == dict.fromkeys(LANGUAGES, 24)
    for probe in found:
        assert not probe.file.source.root.has_error and probe.target.doc is None
        twins = documented(probe.file)
        assert probe.faults(twins[0].summary if twins else probe.target.name), probe.target.name
