"""The dialog in which the learner's three operators and its pruning are set."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from algorithms.dataset import Dataset
from algorithms.errors import InputError
from algorithms.tree import Settings
from algorithms.tree.settings import CRITERIA, PRUNINGS, SIZE_RULES
from explorer.pages.parts import close_dialog, heading, note
from explorer.workspace.focus import typed_value

Fields = dict[str, Any]
_MOST_CLASSES_IN_A_MATRIX = 250


def settings_dialog(
    settings: Settings, dataset: Dataset, on_change: Callable[[Settings], None]
) -> None:
    terminal, test, pruning = st.columns(3, gap="medium")
    with terminal:
        fields = _terminal(settings)
    with test:
        fields |= _test(settings)
        cuts = _cut_texts(settings, dataset) if settings.preset.banded else {}
    with pruning:
        fields |= _pruning(settings)
    fields |= _answer(settings, dataset)
    with st.container(horizontal=True):
        applies = st.button("Apply", type="primary")
        resets = st.button(f"Reset to {settings.preset.title}'s own")
    if not (applies or resets):
        return
    try:
        if settings.preset.banded and applies:
            fields["cuts"] = _typed_cuts(cuts, dataset)
        chosen = replace(settings, **fields) if applies else Settings.of(settings.algorithm)
    except InputError as fault:
        note(str(fault), "error")
        return
    if chosen != settings:
        on_change(chosen)
    close_dialog()


def _terminal(settings: Settings) -> Fields:
    heading("When is a node a leaf?")
    number = st.number_input
    with st.container(key="terminal-fields"):
        return {
            "max_depth": number("Greatest depth", 0, 10**6, settings.max_depth, placeholder="any"),
            "max_errors": number(
                "Errors allowed", 0.0, None, float(settings.max_errors), 1.0, "%g"
            ),
            "min_samples_split": number(
                "Fewest rows to split", 2, None, settings.min_samples_split
            ),
            "min_samples_leaf": number("Fewest rows in a leaf", 1, None, settings.min_samples_leaf),
            "min_gain": number("Least gain", 0.0, None, float(settings.min_gain), 0.01, "%g"),
        }


def _test(settings: Settings) -> Fields:
    heading("Which test?")
    fields = {
        "criterion": _one_of("Criterion", CRITERIA, settings.criterion),
        "seed": st.number_input("Seed, for random tests and folds", 0, 2**32, settings.seed),
    }
    if settings.preset.banded:
        fields["bands"] = st.number_input("Bands for each numeric column", 2, 100, settings.bands)
    return fields


def _cut_texts(settings: Settings, dataset: Dataset) -> dict[str, str]:
    cuts, title = dict(settings.cuts), "Or cut at (20; 40)"
    columns = [column for column in dataset.columns if column.is_ordered]
    if not columns:
        return {}
    texts = {each.name: "; ".join(map(each.show, cuts.get(each.name, ()))) for each in columns}
    frame = pd.DataFrame({"Column": list(texts), title: list(texts.values())})
    edited = _grid(frame, "Column", "cuts")
    return dict(zip(texts, edited[title].fillna(""), strict=True))


def _typed_cuts(texts: dict[str, str], dataset: Dataset) -> tuple[Any, ...]:
    cuts = []
    for column in dataset.columns:
        if parts := [part for part in texts.get(column.name, "").split(";") if part.strip()]:
            cuts.append((column.name, tuple(sorted({typed_value(p, column) for p in parts}))))
    return tuple(cuts)


def _pruning(settings: Settings) -> Fields:
    heading("How is it pruned?")
    fields: Fields = {"pruning": _one_of("Pruning", PRUNINGS, settings.pruning)}
    if fields["pruning"] == "cost_complexity":
        fields["leaf_price"] = st.number_input(
            "Price of a leaf, as a share of the root's errors",
            min_value=0.0,
            value=settings.leaf_price,
            step=0.005,
            format="%g",
            placeholder="cross-validated",
        )
        if fields["leaf_price"] is None:
            fields["size_rule"] = _one_of("Size to keep", SIZE_RULES, settings.size_rule)
    elif fields["pruning"] == "pessimistic":
        fields["confidence"] = st.number_input(
            "Confidence (lower prunes more)", 0.001, 0.5, settings.confidence, 0.05, "%g"
        )
    return fields


def _answer(settings: Settings, dataset: Dataset) -> Fields:
    heading("Which class?", "The majority, unless mistakes have costs or the classes have priors.")
    names, size = [str(name) for name in dataset.label.categories], dataset.n_classes
    fields: Fields = {"costs": None, "priors": None}
    costs, priors = st.columns([2, 1], gap="medium")
    is_too_many = size > _MOST_CLASSES_IN_A_MATRIX
    with costs:
        if st.toggle("Set the cost of each mistake", bool(settings.costs), disabled=is_too_many):
            matrix = np.array(settings.costs, float) if settings.costs else 1 - np.eye(size)
            frame = pd.DataFrame(matrix, columns=[f"Answer {name}" for name in names])
            frame.insert(0, "True class", names)
            edited = _grid(frame, "True class", "costs").iloc[:, 1:].fillna(0)
            fields["costs"] = tuple(map(tuple, edited.to_numpy(float).tolist()))
    with priors:
        if st.toggle("Set the priors", bool(settings.priors)):
            shares = settings.priors or dataset.class_counts(dataset.rows) / dataset.weights.sum()
            edited = _grid(pd.DataFrame({"Class": names, "Prior": shares}), "Class", "priors")
            fields["priors"] = tuple(edited["Prior"].fillna(0).tolist())
    return fields


def _one_of(title: str, names: dict[str, str], chosen: str) -> Any:
    return st.selectbox(title, list(names), list(names).index(chosen), names.__getitem__)


def _grid(frame: pd.DataFrame, fixed: str, key: str) -> pd.DataFrame:
    height = 28 * min(len(frame), 4) + 38
    names = {fixed: st.column_config.TextColumn(width=160, disabled=True, pinned=True)}
    return st.data_editor(
        frame, height=height, hide_index=True, column_config=names, key=key, row_height=28, alt=key
    )
