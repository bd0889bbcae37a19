from collections.abc import Sequence
from typing import TypedDict, final, type_check_only

from ._arguments import Given

__all__ = ["KEYED_BY_NAME", "VERSION", "Call", "Run", "commands", "html", "main", "picture"]

KEYED_BY_NAME: list[str]
VERSION: str

@type_check_only
class Evidence(TypedDict):
    certificate: str | None
    file: str | None
    problem: str | None
    run: list[tuple[int, list[float], list[float]]] | None

@type_check_only
class Answer(TypedDict):
    text: str
    exit_code: int
    views: tuple[str, str, str] | None
    statements: str | None
    figure: str | None
    evidence: list[Evidence]

@final
class Call:
    def __new__(
        cls,
        command: str,
        positional: Sequence[Given],
        keywords: Sequence[tuple[str, Given]],
        values: Sequence[tuple[str, Given]],
    ) -> Call: ...
    def start(self, redraw: bool) -> Run: ...

@final
class Run:
    def wait(self, seconds: float) -> Answer | None: ...
    def stop(self, seconds: float) -> None: ...
    def messages(self) -> list[str]: ...
    def progress(self) -> str | None: ...

def commands() -> str: ...
def html(markdown: str) -> str: ...
def picture(svg: str, name: str) -> bytes: ...
def main(words: Sequence[str]) -> int: ...
