import pytest
from edits import at_cursor

from sscs_core.docstrings.reading import prose_of
from sscs_core.records import Ask, Task

FRAMES = {
    "py": 'def run(a):\n    """%s"""\n',
    "java": "class A {\n/** %s */\nvoid $0run(int a) {}\n}\n",
    "js": "/** %s */\nfunction $0run(a) {}\n",
    "go": "package a\n\n// %s\nfunc $0Run(a int) {}\n",
}


def read(suffix, text):
    return prose_of(at_cursor(f"a.{suffix}", FRAMES[suffix] % text))


@pytest.mark.parametrize(
    ("suffix", "text", "summary"),
    [
        (
            "py",
            "Join a.b, e.g. twice,\n    over lines. Not this.",
            "Join a.b, e.g. twice, over lines.",
        ),
        ("py", "\n    no stop\n\n    More.\n    ", "No stop."),
        ("py", "No stop\n    This is more.", "No stop."),
        ("py", "No stop\n    Args:\n        a: One.", "No stop."),
        ("py", "Make a :class:`~a.B` of ``x. y`` *now* [1]_.", "Make a B of x. y now."),
        ("py", "Fire the L{deferred <a.Deferred>} with C{*args}.", "Fire the deferred with *args."),
        ("py", "max_size of it (or none. Really).", "max_size of it (or none. Really)."),
        ("py", "run(a) -> int\n\n    Run it.", ""),
        ("py", "Title\n    =====\n\n    Text.", ""),
        ("py", ".. deprecated:: 1.0", ""),
        ("py", "Do the following:\n\n    - this", ""),
        (
            "java",
            "Finds {@link a.B#c(int, int) the {@code c}} of {@link B#d}.",
            "Finds the c of B.d.",
        ),
        ("java", "<p>Is <b>x</b> &lt; <code>List&lt;T&gt;</code><p>More.", "Is x < List<T>."),
        ("java", "{@return the size}", "Returns the size."),
        ("java", "{@inheritDoc} And more.", ""),
        ("java", "@return the size", ""),
        ("js", "Gets [the docs](http://a.b/c) for `a`\n * @param a One", "Gets the docs for a."),
        ("js", "\n * @function\n * @description Runs it.\n", "Runs it."),
        (
            "go",
            "Run returns a [*bytes.Buffer]\n// or nil. More.",
            "Returns a *bytes.Buffer or nil.",
        ),
        ("go", "A Run is a job.", "Is a job."),
        ("go", "Runs it.", ""),
    ],
)
def test_summary(suffix, text, summary):
    assert read(suffix, text).summary == summary


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (
            "py",
            "Do.\n\n  Args:\n    a (Dict(x,\n      y)): the\n      input. More.\n  Yields:\n"
            "    int: a count\n  Raises:\n    Bad: if so\n  ",
        ),
        (
            "py",
            "Do.\n\n  Parameters\n  ---\n  a : int\n    The input\n\n  Returns\n  ---\n"
            "  n : int\n    A count.\n\n  Raises\n  ---\n  Bad\n    If so.\n  ",
        ),
        (
            "py",
            "Do.\n\n  :param int a: the\n    input\n  :returns: a count\n"
            "  :rtype: int\n  :raises Bad: if so\n  ",
        ),
        (
            "py",
            "Do.\n\n  @type a: int\n  @param a: The input.\n  @return: A count.\n"
            "  @raise Bad: If so.\n  ",
        ),
        (
            "java",
            "Do.\n * {@code\n * @param b no }\n * @param <T> a type\n * @param a\n"
            " *   the input\n * @return a count\n * @exception Bad if so\n",
        ),
        (
            "js",
            "Do.\n * @param {{x: 1,\n * y: 2}} [a={}] - the input\n * @param a.x part\n"
            " * @returns {number} a count\n * @throws {Bad} if so\n",
        ),
        (
            "js",
            "Do.\n * @param a - The input.\n * @returns A count.\n"
            " * @throws {@link Bad}\n * If so.\n",
        ),
    ],
)
def test_entries(suffix, text):
    assert read(suffix, text).entries == {
        Ask(Task.PARAM, "a"): "The input.",
        Ask(Task.RETURN): "A count.",
        Ask(Task.RAISE, "Bad"): "If so.",
    }


def test_no_doc_gives_no_prose():
    assert prose_of(at_cursor("a.py", "def f(): pass\n")) is None
