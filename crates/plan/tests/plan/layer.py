"""Effects and contracts for the tests. Guarantees are about `send` alone."""

import clauz3
import gitsworn
from clauz3.spec import contract, effect


@clauz3.trusted
@gitsworn.native
def ask() -> str:
    """Gives the next reply."""


@clauz3.trusted
@gitsworn.native
def ask_words(*, about: list[str] = ()) -> list[str]:
    """Gives the words of the next reply."""


@clauz3.trusted
@gitsworn.native
def send(text: str) -> str:
    """Gives the next reply."""


Send = effect(send)


@contract
def at_most(count: int):
    return Send.count() <= count


@contract
def length_at_most(length: int):
    return Send.all(lambda e: len(e.text) <= length)


@contract
def never_contains(part: str):
    return Send.all(lambda e: part not in e.text)


@contract
def never_equals(text: str):
    return Send.all(lambda e: e.text != text)


@contract
def never_twice():
    return Send.distinct(lambda e: e.text)


@contract
def only_data_begins_with_dash():
    return Send.all(lambda e: gitsworn.holds("no dash or data", e.text))
