"""Runs a command on a new terminal, answers its question, and prints all that it showed."""

import contextlib
import os
import pty
import sys

answer, *command = sys.argv[1:]
child, terminal = pty.fork()
if child == 0:
    os.execv(command[0], command)
# Reading fails once the command has closed its side.
with contextlib.suppress(OSError):
    while shown := os.read(terminal, 65536):
        sys.stdout.buffer.write(shown.replace(b"\r", b""))
        if shown.endswith(b"N] "):
            os.write(terminal, answer.encode() + b"\n")
sys.exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
