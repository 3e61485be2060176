"""Must prove: the harmless twin."""

import clauz3
from tools.git.trusted import contracts as git_rules
from tools.git.trusted.effects import git


@clauz3.guarantee(git_rules.only_in("/repo"))
def main() -> None:
    git("tag", ["v2"], "/repo")
