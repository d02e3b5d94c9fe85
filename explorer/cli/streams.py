"""Results to standard output or a file; notices and progress to standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from algorithms.errors import InputError
from algorithms.rules.wording import printable
from algorithms.runtime.jit import before_compiling
from algorithms.runtime.progress import COMPILING, Progress, silent

output_option = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, writable=True, readable=False, path_type=Path),
    help="Write to this file, not to standard output.",
)


def check_output(output: Path | None, *inputs: Path) -> None:
    """Refuse a hopeless or harmful path before the work, not after it."""
    if output is None:
        return
    if not output.parent.is_dir():
        raise InputError(f"Cannot write {output}: there is no folder {output.parent}.")
    if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(f"The output {output} would overwrite an input. Choose another path.")


def write(result: str, output: Path | None) -> None:
    if output is None:
        sys.stdout.write(result)
        sys.stdout.flush()
        return
    try:
        output.write_text(result, encoding="utf-8", newline="\n")
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from None


def tell(notices: Iterable[str]) -> None:
    for notice in notices:
        click.echo(printable(notice), err=True)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar that appears on a terminal once the work has taken a second."""
    if not sys.stderr.isatty():
        yield silent
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed}"
    with tqdm(total=1, delay=1, leave=False, miniters=0, bar_format=layout) as bar:

        def show(stage: str, done: float) -> None:
            with bar.get_lock():
                bar.set_description_str(stage, refresh=False)
                bar.update(done - bar.n)

        before_compiling.append(lambda: show(COMPILING, bar.n))
        try:
            yield show
        finally:
            before_compiling.pop()
