"""Hover, then generate. Run with an installed wheel's Python, this tests that wheel."""

import ast
import re

import pytest
from lsp_client import FULL, GENERATE, GENERATE_ALL, started

PYTHON = """\
class Cart:
    banner = "🛒 café"

    def total_price(self, items, mark="🙂"):  # 🎉
        if not items:
            raise ValueError("empty 🙁")
        return sum(item.price for item in items)
"""
JAVA = """\
class Cart {
\tString banner = "🛒 café";

\t@Label("🙂") int total_price(List<Item> items, String mark) throws IOException {
\t\treturn items.size(); // 🎉
\t}
}
"""
SAMPLES = {
    "cart.py": (PYTHON, r' +""".*?"""\r?\n', ["items", "mark", "Returns:", "ValueError"]),
    "Cart.java": (JAVA, r"\t/\*\*.*?\*/\r?\n", ["@param items", "@return", "@throws IOException"]),
}
CLIENTS = {
    "resolve": FULL,
    "command": {
        "general": {"positionEncodings": ["utf-8"]},
        "workspace": {"applyEdit": True},
    },
    "no capabilities": {},
}


@pytest.mark.parametrize("client", CLIENTS)
async def test_hover_and_generate_leave_the_code_unchanged(client, tmp_path):
    async with started(tmp_path, CLIENTS[client], cwd=tmp_path) as editor:
        for name, (sample, comment, parts) in SAMPLES.items():
            for newline in ("\n", "\r\n"):
                before = sample.replace("\n", newline)
                uri = editor.open(tmp_path / name, before)

                hover = await editor.hover(uri, "total_price")
                assert editor.text_of(uri, hover["range"]) == "total_price"
                assert hover["contents"]["kind"] == (
                    "markdown" if client == "resolve" else "plaintext"
                )
                summary, credit = hover["contents"]["value"].split("\n\n")
                assert "Generated" in credit

                action = (await editor.actions(uri, "total_price"))[GENERATE]
                assert ("edit" in action) == (client == "no capabilities")
                assert ("command" in action) == (client == "command")
                edit = await editor.edit_of(action)
                assert ("documentChanges" in edit) == (client == "resolve")
                editor.apply(uri, edit)

                after = editor.texts[uri]
                doc = re.search(comment, after, re.DOTALL)[0]
                assert after.replace(doc, "") == before
                assert set(re.findall(r"\r\n|\r|\n", after)) == {newline}
                assert all(part in doc for part in parts)
                words = re.findall("[a-z]+", summary.lower())
                assert words and set(words[1:]) <= set(re.findall("[a-z]+", doc.lower()))
                if name.endswith(".py"):
                    assert ast.get_docstring(ast.parse(after).body[0].body[1])

                assert await editor.hover(uri, after.index("total_price(")) is None
                assert await editor.run(uri, "class", GENERATE_ALL) != after
                editor.close(uri)


@pytest.mark.parametrize("snippets", [False, True])
async def test_completion_suits_a_client_that_lacks_snippets_or_reindents_them(snippets):
    capabilities = {
        "textDocument": {"completion": {"completionItem": {"snippetSupport": snippets}}}
    }
    async with started(None, capabilities) as editor:
        uri = editor.open("untitled:a", "class A {\r\n  /**\r\n  void f(int $a) {}\r\n}", "java")
        (item,) = await editor.at("completion", uri, editor.texts[uri].index("/**") + 3)
    wanted = "\n * @param \\$a ${2:" if snippets else "\r\n   * @param $a "
    assert wanted in item["textEdit"]["newText"]
    assert ("\r" in item["textEdit"]["newText"]) != snippets
