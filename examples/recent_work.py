"""Summarise the newest commits of the repository in the current folder."""

import clauz3
from tools.git.trusted import contracts as git_rules
from tools.git.trusted.effects import git


@clauz3.guarantee(git_rules.read_only())
@clauz3.guarantee(git_rules.only_in("."))
@clauz3.guarantee(git_rules.runs_at_most(4))
def main() -> None:
    for commit in git("log", ["--format=%h", "-10"], ".").split()[:3]:
        print(git("show", ["--shortstat", "--format=%h %s", commit], "."))
