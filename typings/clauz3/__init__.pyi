from collections.abc import Callable
from typing import TypeVar

from clauz3.spec import ContractSpec

_F = TypeVar("_F")

def guarantee(spec: ContractSpec) -> Callable[[_F], _F]: ...
def requires(condition: Callable[..., object], message: str = ...) -> Callable[[_F], _F]: ...
def trusted(function: _F) -> _F: ...
