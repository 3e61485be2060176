"""`clauz3._path_safety`: lexical tests on paths, for the preconditions of layers."""


def _has_parent_segment(path: str, slash: str) -> bool:
    return (
        path.startswith(".." + slash)
        or path.endswith(slash + "..")
        or slash + "../" in path
        or slash + "..\\" in path
    )


def has_no_parent_segments(path: str) -> bool:
    """No segment is `..`, with either kind of slash, and none follows a drive's colon."""
    if ".." not in path:
        return True
    if path == ".." or ":.." in path:
        return False
    return not (_has_parent_segment(path, "/") or _has_parent_segment(path, "\\"))
