import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git


@clauz3.guarantee(contracts.no_push())
def main() -> None:
    git("fetch", ["backup"], "/work/app")
