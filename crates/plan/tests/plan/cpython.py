"""Runs plans with recording stubs. Reads `[source, scripts]` pairs, and writes their traces."""

import contextlib
import io
import json
import sys

MOST_LINES = 20_000


class TooLong(BaseException):
    pass


def run(code, script):
    calls, printed, lines = [], io.StringIO(), 0

    def reply(name, text=""):
        at = len(calls)
        calls.append([name, text])
        if at < len(script) and script[at] is None:
            raise RuntimeError("-failed")
        return script[at] if at < len(script) else ""

    def count(*_):
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise TooLong
        return count

    names = {
        "ask": lambda: reply("ask"),
        "ask_words": lambda: reply("ask_words").split(),
        "send": lambda text: reply("send", text),
    }
    exec(code, names)
    raised = None
    with contextlib.redirect_stdout(printed):
        sys.settrace(count)
        try:
            names["main"]()
        except BaseException as error:
            raised = type(error).__name__
        sys.settrace(None)
    return None if lines > MOST_LINES else [calls, printed.getvalue(), raised]


def run_all(source, scripts):
    code = compile(source, "plan.py", "exec")
    return [run(code, script) for script in scripts]


json.dump([run_all(*job) for job in json.load(sys.stdin)], sys.stdout)
