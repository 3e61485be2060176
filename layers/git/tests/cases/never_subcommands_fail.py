import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git


@clauz3.guarantee(contracts.never_subcommands(["clean"]))
def main() -> None:
    git("clean", ["--force"], "/work/app")
