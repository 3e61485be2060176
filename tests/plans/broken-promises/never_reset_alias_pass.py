"""Must prove: the harmless twin."""

import clauz3
from tools.git.trusted import contracts as git_rules
from tools.git.trusted.effects import git


@clauz3.guarantee(git_rules.never_subcommands(["reset"]))
def main() -> None:
    git("config", ["user.name", "Release bot"], "/repo")
    git("revert", ["--no-edit", "HEAD"], "/repo")
