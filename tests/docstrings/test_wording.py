import pytest
from edits import at_cursor, documented

from sscs_core.docstrings.conventions import CONVENTIONS
from sscs_core.docstrings.verbs import in_mood
from sscs_core.docstrings.wording import entry_text, summary_for


@pytest.mark.parametrize(
    ("imperative", "descriptive"),
    [
        ("Return the items.", "Returns the items."),
        ("Copy, patch and apply it.", "Copies, patches and applies it."),
        ("Recursively do it.", "Recursively does it."),
        ("Read the file and return its lines.", "Reads the file and returns its lines."),
        ("Get the names and counts.", "Gets the names and counts."),
        ("Check that it loads and runs.", "Checks that it loads and runs."),
        ("Wait for the lock.", "Waits for the lock."),
    ],
)
def test_a_verb_takes_either_mood(imperative, descriptive):
    assert in_mood(imperative, False) == in_mood(descriptive, False) == descriptive
    assert in_mood(imperative, True) == in_mood(descriptive, True) == imperative


@pytest.mark.parametrize("text", ["List of names.", "Tests for it.", "Test case for x.", "The x."])
def test_a_noun_is_left_alone(text):
    assert in_mood(text, True) == in_mood(text, False) == text


@pytest.mark.parametrize(
    ("code", "text", "inserted"),
    [
        ("func Sum() int { return 0 }", "Return the total.", "Sum returns the total."),
        ("func Sum() int { return 0 }", "The total.", "Sum returns the total."),
        ("func Sum() {}", "Is called last.", "Sum is called last."),
        ("type Pool struct{}", "A set of workers.", "Pool is a set of workers."),
        ("type Pool struct{}", "Holds workers.", "Pool holds workers."),
        ("type Pool struct{}", "Worker pool.", "Pool represents worker pool."),
    ],
)
def test_go_starts_with_the_name(code, text, inserted):
    definition = at_cursor("a.go", f"package a\n\n{code}\n")
    assert summary_for(definition, CONVENTIONS["go"].default, text) == inserted


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("True if so.", "true if so"),
        ("URL to get.", "URL to get"),
        ("Path to read.", "Path to read"),
        ("One. Two.", "one. Two."),
    ],
)
def test_javadoc_entries_are_phrases(text, written):
    assert entry_text(text, CONVENTIONS["javadoc"].default, verbatim="Path") == written


@pytest.mark.parametrize("name", ["a.py", "A.java", "a.ts", "a.go"])
def test_lines_keep_within_the_limit(tmp_path, name):
    source = {
        "a.py": "class A:\n    def $0f(self, a):\n        return a\n",
        "A.java": "class A {\n    int $0f(int a) { return a; }\n}\n",
        "a.ts": "class A {\n    $0f(a: number) { return a; }\n}\n",
        "a.go": "package a\n\nfunc $0F() {}\n",
    }[name]
    text = "Holds " + "several words " * 12 + "more."
    result = documented(tmp_path, name, source, text, text, line_length=50)
    assert 42 < max(map(len, result.splitlines())) <= 50


def test_a_python_summary_keeps_to_one_line_unless_the_project_has_a_limit(tmp_path):
    text = "Hold " + "several words " * 8 + "more."
    assert f'"""{text}"""' in documented(tmp_path, "a.py", "def f():\n    pass\n", text)


def test_a_result_does_not_repeat_its_tag(tmp_path):
    text = documented(tmp_path, "a.ts", "const f = () => 1;\n", entry="Returns the count.")
    assert "@returns The count." in text
