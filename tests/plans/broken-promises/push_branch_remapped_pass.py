"""Must prove: the harmless twin."""

import clauz3
from tools.git.trusted import contracts as git_rules
from tools.git.trusted.effects import git, git_push


@clauz3.guarantee(git_rules.only_push_to_branch("main"))
def main() -> None:
    git("config", ["--get", "remote.origin.push"], "/repo")
    git_push("origin", "main", "/repo")
