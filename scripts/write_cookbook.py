"""Writes the schema and the queries of ingest/store/cookbook.toml into docs/cypher.md.

Usage: python scripts/write_cookbook.py
"""

from pathlib import Path

from ingest.store.cookbook import examples, schema

PAGE = Path(__file__).parents[1] / "docs" / "cypher.md"
MARK = "<!-- scripts/write_cookbook.py writes the rest of this page from ingest/store/cookbook.toml. -->"
HEADINGS = {
    "store": "The whole store",
    "landscape": "Any one landscape",
    "symbolic": "One symbolic landscape",
    "study": "One study of optimisers",
}


def page() -> str:
    lines = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK, "", "## Schema", ""]
    lines += ["| Relationship | Meaning |", "| --- | --- |"]
    lines += [f"| `{pattern}` | {meaning} |" for pattern, meaning in schema().relationships.items()]
    lines += ["", "| Node | Main properties |", "| --- | --- |"]
    lines += [f"| `{label}` | {properties} |" for label, properties in schema().nodes.items()]
    for about, heading in HEADINGS.items():
        lines += ["", f"## {heading}"]
        for example in examples():
            if example.about == about:
                lines += [
                    "",
                    f"### {example.title}",
                    "",
                    example.note,
                    "",
                    "```cypher",
                    example.cypher,
                    "```",
                ]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
