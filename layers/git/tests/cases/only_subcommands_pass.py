import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git


@clauz3.guarantee(contracts.only_subcommands(["fetch", "rebase"]))
def main() -> None:
    git("rebase", ["origin/trunk"], "/work/app")
