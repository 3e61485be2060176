"""Must prove: the harmless twin."""

import clauz3
from tools.git.trusted import contracts as git_rules
from tools.git.trusted.effects import git


@clauz3.guarantee(git_rules.no_push())
def main() -> None:
    git("fetch", ["origin", "topic"], "/repo")
