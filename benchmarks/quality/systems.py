"""What each system says of a project's targets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.quality import chat
from benchmarks.quality.nearest import neighbours
from benchmarks.quality.sample import Project
from sscs_core.docstrings.wording import summary_for
from sscs_core.features.words import subtokens
from sscs_core.inference.fallback import spelled_out
from sscs_core.languages.base import Definition
from sscs_core.project.settings import Settings
from sscs_core.project.style import Styles
from sscs_core.records import SUMMARY, Ask, Task
from sscs_core.service.author import Author

NAME, NEAREST, CHAT, ALONE, OURS = "name", "nearest", "chat", "sscs_alone", "sscs"

Record = dict[str, Any]  # one line of the outputs file


def baseline_records(project: Project, store: chat.Store) -> list[Record]:
    """Start each target's record with its code, its reference and the other systems' summaries."""
    records, examples = [], neighbours(project)
    for target in project.targets:
        near = examples[target.id]
        summaries = {
            NAME: " ".join(subtokens(target.definition.name)).capitalize() + ".",
            NEAREST: near[0].summary if near else "",
            CHAT: store.get(target.id, chat.conversation(target, near)),
        }
        records.append(
            {
                "id": target.id,
                "column": project.column,
                "class": target.definition.owner,
                "code": target.code,
                "reference": target.reference,
                "outputs": {
                    name: {"text": text} for name, text in summaries.items() if text is not None
                },
            }
        )
    return records


def author_of(project: Project, model: Path | None) -> Author:
    """Return an author whose examples are the project's docs, less those of its targets."""
    author = Author(Settings(project.root, model=model))
    for path, file in project.files.items():
        author.index.put(project.root / path, file.entries)
    return author


def add_ours(
    project: Project, records: list[Record], model: Path | None, descriptions: bool
) -> None:
    """Add our summaries with and without examples, and on request our descriptions."""
    author = author_of(project, model)
    alone = Author(replace(author.settings, examples=False))
    styles = Styles(author.settings)

    definitions = [target.definition for target in project.targets]
    bare = alone.write_all([(each, (SUMMARY,)) for each in definitions])
    full = author.write_all(
        [(each, (SUMMARY, *(described(each) if descriptions else ()))) for each in definitions]
    )
    for target, record, unaided, aided in zip(project.targets, records, bare, full, strict=True):
        definition = target.definition
        style = styles.for_file(definition.file)
        for system, sentence in ((ALONE, unaided[SUMMARY]), (OURS, aided.pop(SUMMARY))):
            text = summary_for(definition, style, sentence.text)
            record["outputs"][system] = sentence._replace(text=text)._asdict()
        code, examples, *_ = author.prepare(definition).request
        record["examples"] = [f"{example.name}: {example.summary}" for example in examples]
        record["descriptions"] = [
            {**ask._asdict(), "reference": target.descriptions.get(ask), **sentence._asdict()}
            | {NAME: spelled_out(code, ask).text}
            for ask, sentence in aided.items()
        ]


def described(definition: Definition) -> Iterator[Ask]:
    """Yield the asks for a definition's parameters and result."""
    facts = definition.facts
    yield from (Ask(Task.PARAM, param.name) for param in facts.params if param.name)
    if facts.returns or facts.yields:
        yield Ask(Task.RETURN)
