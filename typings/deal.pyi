from collections.abc import Callable
from typing import TypeVar

_F = TypeVar("_F")

def has(*markers: str) -> Callable[[_F], _F]: ...
def pre(condition: Callable[..., object], message: str = ...) -> Callable[[_F], _F]: ...
