"""Must prove: the harmless twin."""

import clauz3
from tools.git.trusted import contracts as git_rules
from tools.git.trusted.effects import git_push


@clauz3.guarantee(git_rules.only_in("/repo"))
def main() -> None:
    git_push("origin", "topic", "/repo")
