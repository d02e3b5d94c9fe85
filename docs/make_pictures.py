"""Remake the pictures of the docs from the real explorer: `python -m docs.make_pictures`."""

from pathlib import Path

from tests.browser.driver import Visitor, chromium, running_server

PICTURES = Path(__file__).parent / "pictures"


def main() -> None:
    with running_server() as server, chromium() as browser:
        visitor = Visitor(browser, server.url, size=(1440, 860))
        visitor.page.screenshot(path=PICTURES / "grow.png")
        visitor.open_example("Adult")
        for title in ("Prune", "Compare"):
            visitor.go(title)
            visitor.page.mouse.move(0, 0)
            visitor.page.screenshot(path=PICTURES / f"{title.lower()}.png")


if __name__ == "__main__":
    main()
