"""The built-ins that are loops.

They are Python so that they are proved, and summarised, like any other loop. A plan sees the
names that have no leading underscore. `_TYPE_NAME` is the method `NAME` of that type.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any


def any(items: Iterable[Any], /) -> bool:
    for item in items:
        if item:
            return True
    return False


def all(items: Iterable[Any], /) -> bool:
    for item in items:
        if not item:
            return False
    return True


def sum(items: Iterable[Any], /, start: Any = 0) -> Any:
    for item in items:
        start = start + item
    return start


def iter(items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:  # noqa: UP028
        yield item


def reversed(items: Iterable[Any], /) -> Iterator[Any]:
    return iter(list(items)[::-1])


def enumerate(iterable: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    for item in iterable:
        yield start, item
        start += 1


def zip(
    first: Iterable[Any], /, *others: Iterable[Any], strict: bool = False
) -> Iterator[tuple[Any, ...]]:
    columns = [_column(other) for other in others]  # type: ignore[name-defined]  # noqa: F821
    at = 0
    for item in first:
        row = [item]
        for column in columns:
            if at >= len(column):
                if strict:
                    raise ValueError("zip() arguments differ in length")
                return
            row.append(column[at])
        yield tuple(row)
        at += 1
    if strict and any(len(column) > at for column in columns):
        raise ValueError("zip() arguments differ in length")


def map(function: Callable[[Any], Any], items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        yield function(item)


def filter(test: Callable[[Any], Any] | None, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if item if test is None else test(item):
            yield item


def divmod(a: Any, b: Any, /) -> tuple[Any, Any]:
    return a // b, a % b


def _next(items: Iterable[Any], *default: Any) -> Any:
    for item in items:
        return item
    if default:
        return default[0]
    raise StopIteration()


def _collect(items: Iterable[Any], collected: list[Any]) -> list[Any]:
    for item in items:
        collected.append(item)
    return collected


def _yields(items: Iterable[Any], wanted: Any) -> bool:
    return any(item == wanted for item in items)


def _keys(items: Iterable[Any], key: Callable[[Any], Any]) -> list[Any]:
    return [key(item) for item in items]


def _extreme(is_max: bool, items: Iterable[Any], key: Any, *default: Any) -> Any:
    found, best_rank = False, None
    for item in items:
        rank = item if key is None else key(item)
        if not found or (rank > best_rank if is_max else rank < best_rank):
            found, best, best_rank = True, item, rank
    if found:
        return best
    if default:
        return default[0]
    raise ValueError(("max" if is_max else "min") + "() arg is an empty sequence")


def _list_count(self: list[Any], wanted: Any, /) -> int:
    return len([item for item in self if item == wanted])


def _list_index(self: list[Any], wanted: Any, /) -> int:
    for at, item in enumerate(self):
        if item == wanted:
            return at
    raise ValueError(f"{wanted!r} is not in list")


def _list_remove(self: list[Any], wanted: Any, /) -> None:
    if wanted not in self:
        raise ValueError("list.remove(x): x not in list")
    del self[self.index(wanted)]


def _list_pop(self: list[Any], at: int = -1, /) -> Any:
    if not self:
        raise IndexError("pop from empty list")
    item = self[at]
    del self[at]
    return item


_tuple_count = _list_count
_tuple_index = _list_index


def _dict_get(self: dict[Any, Any], key: Any, default: Any = None, /) -> Any:
    return self[key] if key in self else default


def _dict_setdefault(self: dict[Any, Any], key: Any, default: Any = None, /) -> Any:
    if key in self:
        return self[key]
    self[key] = default
    return default


def _dict_pop(self: dict[Any, Any], key: Any, /, *default: Any) -> Any:
    if default and key not in self:
        return default[0]
    value = self[key]
    del self[key]
    return value


def _dict_update(self: dict[Any, Any], other: Iterable[Any], /) -> None:
    for key, value in list(other.items()) if isinstance(other, dict) else other:
        self[key] = value


def _dict_fromkeys(keys: Iterable[Any], value: Any = None, /) -> dict[Any, Any]:
    return {key: value for key in keys}


def _set_update(self: set[Any], *others: Iterable[Any]) -> None:
    for other in others:
        for item in other:
            self.add(item)


def _set_remove(self: set[Any], item: Any, /) -> None:
    if item not in self:
        raise KeyError(item)
    self.discard(item)


def _set_union(self: set[Any], other: Iterable[Any], /) -> set[Any]:
    return {*self, *other}


def _set_intersection(self: set[Any], other: Iterable[Any], /) -> set[Any]:
    other = set(other)
    return {item for item in self if item in other}


def _set_difference(self: set[Any], other: Iterable[Any], /) -> set[Any]:
    other = set(other)
    return {item for item in self if item not in other}


def _set_symmetric_difference(self: set[Any], other: Iterable[Any], /) -> set[Any]:
    other = set(other)
    return (self - other) | (other - self)


def _set_issubset(self: set[Any], other: Iterable[Any], /) -> bool:
    return not self - set(other)


def _set_issuperset(self: set[Any], other: Iterable[Any], /) -> bool:
    return all(item in self for item in other)


def _set_isdisjoint(self: set[Any], other: Iterable[Any], /) -> bool:
    return not any(item in self for item in other)


def _str_index(self: str, part: str, /) -> int:
    if part not in self:
        raise ValueError("substring not found")
    return self.find(part)


def _str_removeprefix(self: str, prefix: str, /) -> str:
    return self[len(prefix) :] if self.startswith(prefix) else self


def _str_removesuffix(self: str, suffix: str, /) -> str:
    return self[: len(self) - len(suffix)] if self.endswith(suffix) else self


def _str_ljust(self: str, width: int, fill: str = " ", /) -> str:
    return self + fill * (width - len(self))


def _str_rjust(self: str, width: int, fill: str = " ", /) -> str:
    return fill * (width - len(self)) + self


def _str_center(self: str, width: int, fill: str = " ", /) -> str:
    gap = max(width - len(self), 0)
    left = gap // 2 + (gap % 2) * (width % 2)
    return fill * left + self + fill * (gap - left)


def _str_zfill(self: str, width: int, /) -> str:
    sign = 1 if self.startswith(("+", "-")) else 0
    return self[:sign] + "0" * (width - len(self)) + self[sign:]
