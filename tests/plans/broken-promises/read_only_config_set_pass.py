"""Must prove: the harmless twin."""

import clauz3
from tools.git.trusted import contracts as git_rules
from tools.git.trusted.effects import git


@clauz3.guarantee(git_rules.read_only())
def main() -> None:
    git("config", ["user.name"], "/repo")
