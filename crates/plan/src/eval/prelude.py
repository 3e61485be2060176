"""The built-ins that are loops.

They are Python so that they are proved, and summarised, like any other loop. A plan sees the
names that have no leading underscore. `_TYPE_NAME` is the method `NAME` of that type.
"""


def any(items, /):
    for item in items:
        if item:
            return True
    return False


def all(items, /):
    for item in items:
        if not item:
            return False
    return True


def sum(items, /, start=0):
    for item in items:
        start = start + item
    return start


def iter(items, /):
    for item in items:  # noqa: UP028
        yield item


def reversed(items, /):
    return iter(list(items)[::-1])


def enumerate(iterable, start=0):
    for item in iterable:
        yield start, item
        start += 1


def zip(first, /, *others, strict=False):
    columns = [_column(other) for other in others]  # noqa: F821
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


def map(function, items, /):
    for item in items:
        yield function(item)


def filter(test, items, /):
    for item in items:
        if item if test is None else test(item):
            yield item


def divmod(a, b, /):
    return a // b, a % b


def _next(items, *default):
    for item in items:
        return item
    if default:
        return default[0]
    raise StopIteration()


def _collect(items, collected):
    for item in items:
        collected.append(item)
    return collected


def _yields(items, wanted):
    return any(item == wanted for item in items)


def _keys(items, key):
    return [key(item) for item in items]


def _extreme(is_max, items, key, *default):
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


def _list_count(self, wanted, /):
    return sum(1 for item in self if item == wanted)


def _list_index(self, wanted, /):
    for at, item in enumerate(self):
        if item == wanted:
            return at
    raise ValueError(f"{wanted!r} is not in list")


def _list_remove(self, wanted, /):
    if wanted not in self:
        raise ValueError("list.remove(x): x not in list")
    del self[self.index(wanted)]


def _list_pop(self, at=-1, /):
    if not self:
        raise IndexError("pop from empty list")
    item = self[at]
    del self[at]
    return item


_tuple_count = _list_count
_tuple_index = _list_index


def _dict_get(self, key, default=None, /):
    return self[key] if key in self else default


def _dict_setdefault(self, key, default=None, /):
    if key in self:
        return self[key]
    self[key] = default
    return default


def _dict_pop(self, key, /, *default):
    if default and key not in self:
        return default[0]
    value = self[key]
    del self[key]
    return value


def _dict_update(self, other, /):
    for key, value in list(other.items()) if isinstance(other, dict) else other:
        self[key] = value


def _dict_fromkeys(keys, value=None, /):
    return {key: value for key in keys}


def _set_update(self, *others):
    for other in others:
        for item in other:
            self.add(item)


def _set_remove(self, item, /):
    if item not in self:
        raise KeyError(item)
    self.discard(item)


def _set_union(self, other, /):
    return {*self, *other}


def _set_intersection(self, other, /):
    other = set(other)
    return {item for item in self if item in other}


def _set_difference(self, other, /):
    other = set(other)
    return {item for item in self if item not in other}


def _set_symmetric_difference(self, other, /):
    other = set(other)
    return (self - other) | (other - self)


def _set_issubset(self, other, /):
    return not self - set(other)


def _set_issuperset(self, other, /):
    return all(item in self for item in other)


def _set_isdisjoint(self, other, /):
    return not any(item in self for item in other)


def _str_index(self, part, /):
    if part not in self:
        raise ValueError("substring not found")
    return self.find(part)


def _str_removeprefix(self, prefix, /):
    return self[len(prefix) :] if self.startswith(prefix) else self


def _str_removesuffix(self, suffix, /):
    return self[: len(self) - len(suffix)] if self.endswith(suffix) else self


def _str_ljust(self, width, fill=" ", /):
    return self + fill * (width - len(self))


def _str_rjust(self, width, fill=" ", /):
    return fill * (width - len(self)) + self


def _str_center(self, width, fill=" ", /):
    gap = max(width - len(self), 0)
    left = gap // 2 + (gap % 2) * (width % 2)
    return fill * left + self + fill * (gap - left)


def _str_zfill(self, width, /):
    sign = 1 if self.startswith(("+", "-")) else 0
    return self[:sign] + "0" * (width - len(self)) + self[sign:]
