"""The arithmetic of one test, and of a whole small tree as a page to print."""

from pathlib import Path

from algorithms.explanation import calculation, inspect, story
from algorithms.learning import Fit
from algorithms.tree import phrases
from explorer.figures.markup import render

MOST_NODES_ON_A_SHEET = 63
MOST_TESTS_AT_A_NODE = 8
_STYLES = Path(__file__).parent.parent / "static" / "calculation.css"


def answer_sheet(fit: Fit, table_name: str) -> str:
    """Every node in the learner's order, with each column's best test worked out."""
    tree, nodes = fit.tree, []
    for number in range(len(tree)):
        node = inspect(fit, tree, number)
        rivals = [each.split for each in node.candidates if each.split and each.split != node.split]
        tests = [node.split, *rivals][:MOST_TESTS_AT_A_NODE] if node.split else []
        nodes.append(
            {
                "position": phrases.position(tree, number),
                "path": [phrases.condition(tree, step) for step in tree.path(number)[1:]],
                "story": story(node),
                "counts": dict(zip(tree.label.categories, node.counts, strict=True)),
                "worked": [calculation(node, split) for split in tests],
            }
        )
    styles = _STYLES.read_text("utf-8")
    return render("answer_sheet", name=table_name, tree=tree, nodes=nodes, styles=styles)
