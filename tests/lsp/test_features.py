import asyncio
import re

import pytest
import pytest_asyncio
from lsp_client import GENERATE, GENERATE_ALL, UPDATE, Refused, started

pytestmark = pytest.mark.asyncio(loop_scope="module")

# A function, with $0 where its doc goes; a call to it; and the opener that a user types.
LANGUAGES = {
    "python": ("def add_up(left, right):\n    $0return left + right\n", "add_up(1, 2)\n", '"""'),
    "java": (
        "class A {\n  $0int add_up(int left, int right) {\n    return left + right;\n  }\n",
        "  int n = add_up(1, 2);\n}\n",
        "/**",
    ),
    "javascript": (
        "$0function add_up(left, right) {\n  return left + right;\n}\n",
        "add_up(1, 2);\n",
        "/**",
    ),
    "typescriptreact": (
        "$0const add_up = (left: number, right: number) => <b>{left + right}</b>;\n",
        "add_up(1, 2);\n",
        "/**",
    ),
    "go": (
        "package a\n\n$0func add_up(left, right int) int {\n\treturn left + right\n}\n",
        "var n = add_up(1, 2)\n",
        "/**",
    ),
}
CODE = LANGUAGES["python"][0].replace("$0", "")
STALE = {
    "stale.py": '''\
def scale(value, factor):
    """Scale it.

    Args:
        value: My own words.
        gone: No more.
        lost: Nor this.
    """
    print(value * factor)
''',
    "Stale.java": """\
class Stale {
    /**
     * Scales it.
     *
     * @param value My own words.
     * @param gone No more.
     * @param lost Nor this.
     */
    void scale(int value, int factor) {}
}
""",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(root):
    async with started(root) as editor:
        yield editor


@pytest_asyncio.fixture(loop_scope="module")
async def editor(server):
    yield server
    for uri in list(server.texts):
        server.close(uri)
    server.settings = None
    server.configure()
    await server.status()
    server.heard.clear()


def expanded(snippet):
    return re.sub(r"\\(.)|\$\{\d+:|\}", lambda found: found[1] or "", snippet)


async def lenses(editor, uri):
    return await editor.request("textDocument/codeLens", {"textDocument": {"uri": uri}})


@pytest.mark.parametrize("language", LANGUAGES)
async def test_hover_and_generate_in_an_untitled_document(editor, language):
    function, call, _ = LANGUAGES[language]
    text = function.replace("$0", "") + call
    uri = editor.open("untitled:Untitled-1", text, language)
    on_name, on_call = await editor.hover(uri, "add_up"), await editor.hover(uri, "add_up(1")
    assert on_name["contents"] == on_call["contents"]
    assert editor.index(uri, on_call["range"]["start"]) == text.index("add_up(1")
    assert await editor.hover(uri, "left +") is None

    after = await editor.run(uri, "left +")
    above, below = (function + call).split("$0")
    assert after.startswith(above) and after.endswith(below) and len(after) > len(text)
    assert await editor.hover(uri, "add_up(1") is None
    assert GENERATE not in await editor.actions(uri, "left +")


@pytest.mark.parametrize("auto_closed", [False, True])
@pytest.mark.parametrize("language", LANGUAGES)
async def test_completion_gives_what_the_action_gives(editor, language, auto_closed):
    function, call, opener = LANGUAGES[language]
    above, below = (function + call).split("$0")
    wanted = await editor.run(editor.open("untitled:a", above + below, language), "left +")
    editor.close("untitled:a")

    closer = {'"""': '"""', "/**": " */"}[opener] if auto_closed else ""
    indent = above.rpartition("\n")[2]
    uri = editor.open("untitled:a", f"{above}{opener}{closer}\n{indent}{below}", language)
    (item,) = await editor.at("completion", uri, len(above + opener))
    snippet = item["textEdit"]["newText"]
    assert len(re.findall(r"\$\{\d+:", snippet)) == (1 if language == "go" else 4)
    assert item["filterText"].startswith(opener)
    editor.apply_edits(uri, [item["textEdit"] | {"newText": expanded(snippet)}])
    assert editor.texts[uri] == wanted


@pytest.mark.parametrize(
    "language, text, offered",
    [
        ("python", 'def f(a):\n    """$0\n', True),
        ("python", 'def f(a):\n    """$0\n    return a\ndef g():\n    """Do it now."""\n', True),
        ("java", "class A {\n/**$0\nvoid f() {}\n/** Does. */\nvoid g() {}\n}", True),
        ("python", 'def f(a):\n    """$0\n    Do it now.\n    """\n', False),
        ("python", 'def f(a):\n    """Do it.\n    """$0\n', False),
        ("python", 'def f(a):\n    b = 1\n    """$0\n', False),
        ("python", 'def f(a):\n    b = """$0\n', False),
        ("python", 'def f(a,:\n    """$0\n', False),
        ("java", "class A {\n/**$0\n * Does.\n */\nvoid f() {}\n}", False),
        ("java", "class A {\n/**$0\nint field;\nvoid f() {}\n}", False),
    ],
)
async def test_completion_is_offered_only_where_a_new_doc_belongs(editor, language, text, offered):
    uri = editor.open("untitled:a", text.replace("$0", ""), language)
    assert bool(await editor.at("completion", uri, text.index("$0"))) == offered


@pytest.mark.parametrize("name", STALE)
async def test_a_stale_docstring_has_a_quiet_diagnostic_and_a_quick_fix(editor, root, name):
    uri = editor.open(root / name, STALE[name])
    found = await editor.diagnostics(uri)
    gone = next(each for each in found if "gone" in each["message"])
    assert gone["severity"] >= 3 and "gone" in editor.text_of(uri, gone["range"])

    fixes = await editor.actions(uri, "gone", diagnostics=[gone], only=["quickfix"])
    assert list(fixes) == [UPDATE] and gone in fixes[UPDATE]["diagnostics"]
    assert list(await editor.actions(uri, "scale", only=["refactor"])) == [UPDATE]
    editor.apply(uri, await editor.edit_of(fixes[UPDATE]))
    after = editor.texts[uri]
    assert "My own words." in after and "gone" not in after
    assert re.search(r"@param factor\s|factor: ", after)
    assert await editor.diagnostics(uri) == []
    assert UPDATE not in await editor.actions(uri, "My own")


async def test_documenting_a_file_follows_the_clis_choice(editor, root):
    text = CODE + "class Box:\n    def open(self):\n        def inner(): pass\ndef _own(): pass\n"
    uri = editor.open(root / "a.py", text)
    assert GENERATE_ALL not in await editor.actions(uri, 0, triggerKind=2)
    assert (await editor.run(uri, 0, GENERATE_ALL)).count('"""') == 2 * 3
    assert list(await editor.actions(uri, "_own")) == [GENERATE]


async def test_listing_actions_runs_no_model(editor, root):
    editor.configure(background=False)
    before = await editor.settle()
    assert await editor.actions(editor.open(root / "a.py", "def unseen(): pass\n"), 0)
    assert (await editor.settle())["featurized"] == before["featurized"]


@pytest.mark.parametrize("when", ["before", "meanwhile", "reopened"])
async def test_no_edit_comes_for_text_that_has_changed(editor, root, when):
    uri = editor.open(root / "a.py", CODE.replace("add_up", when))
    action = (await editor.actions(uri, 0))[GENERATE]
    if when == "before":
        editor.change(uri, (0, 0, "\n"))
    elif when == "reopened":
        editor.close(uri)
        editor.open(uri, "\n" + CODE)
    reply = editor.request("codeAction/resolve", action)
    if when == "meanwhile":
        editor.change(uri, (0, 0, "\n"))
    with pytest.raises(Refused) as refusal:
        await reply
    assert refusal.value.code == -32801


async def test_a_request_sees_the_text_as_it_was_when_sent(editor, root):
    uri = editor.open(root / "a.py", CODE)
    reply = editor.hover(uri, "add_up")
    editor.change(uri, (0, len(CODE), ""))
    assert await reply


@pytest.mark.parametrize(
    "name, text",
    [
        ("a.py", "def half(a, :\n    return a\n"),
        ("A.java", "class A { int half(int a, { return a; } }"),
        ("a.rb", "def half(a) a end"),
        ("a.py", "def half(): return '" + "x" * 200_000 + "'"),
    ],
    ids=["python", "java", "unsupported", "past a limit"],
)
async def test_unusable_text_gets_no_answer(editor, root, name, text):
    uri = editor.open(root / name, text)
    assert await editor.hover(uri, "half") is None
    assert GENERATE not in await editor.actions(uri, "half")


async def test_a_bom_and_half_a_surrogate_pair_do_no_harm(editor, root):
    uri = editor.open(root / "a.js", "\ufefffunction f() {}\n// \ud83d\n")
    assert (await editor.run(uri, "f(")).startswith("\ufeff/**")


async def test_a_call_into_another_file_prefers_its_open_buffer(editor, root):
    (root / "sums.py").write_text(CODE)
    uri = editor.open(root / "main.py", "from sums import add_up\nadd_up(1, 2)\nunknown(3)\n")
    assert await editor.hover(uri, "add_up(1")
    assert await editor.hover(uri, "unknown") is None
    editor.open(root / "sums.py", 'def add_up(a, b):\n    """Add."""\n')
    assert await editor.hover(uri, "add_up(1") is None


async def test_a_lens_shows_the_summary_and_inserts_the_docstring(editor, root):
    uri = editor.open(root / "a.py", CODE + 'def done():\n    """Be done."""\n')
    assert await lenses(editor, uri) == []
    editor.configure(codeLens=True)
    await editor.hear("workspace/codeLens/refresh")
    (lens,) = await lenses(editor, uri)
    lens = await editor.request("codeLens/resolve", lens)
    assert lens["command"]["title"].startswith("SSCS")
    editor.apply(uri, await editor.edit_of(lens))
    assert await lenses(editor, uri) == []


async def test_each_feature_switches_off_and_on_without_a_restart(editor, root):
    text = STALE["stale.py"] + CODE + 'add_up(1, 2)\ndef typed():\n    """"""\n'
    uri = editor.open(root / "a.py", text)
    probes = {
        "hover": lambda: editor.hover(uri, "add_up"),
        "hoverOnCalls": lambda: editor.hover(uri, "add_up(1"),
        "hoverOnDocumented": lambda: editor.hover(uri, "scale"),
        "codeActions": lambda: editor.actions(uri, "add_up"),
        "completion": lambda: editor.at("completion", uri, len(text) - 4),
        "codeLens": lambda: lenses(editor, uri),
        "diagnostics": lambda: editor.diagnostics(uri),
    }
    for switch, probe in probes.items():
        for value in (False, True):
            await editor.status()
            editor.heard.clear()
            editor.configure(**{switch: value})
            assert bool(await probe()) == value, switch


async def test_settings_are_fetched_and_override_the_projects(editor, root):
    editor.settings = {"style": "sphinx"}
    editor.notify("workspace/didChangeConfiguration", settings=None)
    await editor.settle()
    assert ":param left:" in await editor.run(editor.open(root / "a.py", CODE), 0)


@pytest.mark.parametrize("option", [{"hover": "no"}, {"hovver": False}, {"style": "fancy"}])
async def test_a_bad_option_is_named_and_the_rest_goes_on(editor, root, option):
    editor.configure(**option)
    assert next(iter(option)) in (await editor.hear("window/showMessage"))["message"]
    assert await editor.hover(editor.open(root / "a.py", CODE), "add_up")


async def test_an_unknown_finding_code_is_named(editor):
    editor.configure(ignore=["SSCS999"])
    assert "SSCS999" in (await editor.hear("window/showMessage"))["message"]


async def test_a_missing_model_is_named_once(editor, root):
    editor.configure(model="no-such-bundle")
    uri = editor.open(root / "a.py", CODE)
    assert [await editor.hover(uri, "add_up") for _ in range(2)] == [None, None]
    (shown,) = [m for m in editor.heard if m["method"] == "window/showMessage"]
    assert "no-such-bundle" in shown["params"]["message"]
    with pytest.raises(Refused, match="no-such-bundle"):
        await editor.run(uri, 0)


async def test_background_summaries_make_hovers_cached(editor, root):
    uri = editor.open(root / "a.py", "".join(CODE.replace("add_up", f"pre{n}") for n in range(6)))
    before = await editor.settle()
    assert all(await asyncio.gather(*(editor.hover(uri, f"pre{n}") for n in range(6))))
    assert (await editor.status())["written"] == before["written"]


async def test_fifty_hovers_at_once_take_a_few_batches(editor, root):
    editor.configure(background=False)
    uri = editor.open(root / "a.py", "".join(CODE.replace("add_up", f"f{n}_") for n in range(50)))
    before = await editor.settle()
    assert all(await asyncio.gather(*(editor.hover(uri, f"f{n}_") for n in range(50))))
    after = await editor.status()
    print("batches:", after["batches"] - before["batches"])
    assert after["written"] - before["written"] == 50
    assert after["batches"] - before["batches"] <= 5


async def test_a_large_file_gives_the_same_hover_before_and_after_it_is_parsed(editor, root):
    method = "\n    def scale_%d(self, é):\n        return é * self.factor\n"
    uri = editor.open(root / "wide.py", "class Wide:\n" + "".join(method % n for n in range(1500)))
    early = await editor.hover(uri, "scale_700")
    assert editor.text_of(uri, early["range"]) == "scale_700"
    assert await editor.hover(uri, "factor") is None
    assert await editor.hover(uri, "scale_700") == early


async def test_an_edit_in_ten_thousand_lines_featurizes_one_function(editor, root):
    body = "".join(f"    total += {n}\n" for n in range(17))
    text = "".join(
        f"def step_{n}(total):\n"
        + ('    """Step."""\n' if n % 50 else "    # to do\n")
        + body
        + "\n"
        for n in range(500)
    )
    assert text.count("\n") == 10_000
    uri = editor.open(root / "large.py", text)
    before = await editor.settle()
    editor.replace(uri, "step_250(total):\n", "step_250(total):\n    total *= 2\n")
    assert await editor.hover(uri, "step_250")
    after = await editor.settle()
    assert (after["featurized"] - before["featurized"], after["written"] - before["written"]) == (
        1,
        1,
    )
