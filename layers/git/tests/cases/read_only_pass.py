import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git


@clauz3.guarantee(contracts.read_only())
def main() -> None:
    git("branch", ["--list", "old/*"], "/work/app")
