import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git


@clauz3.guarantee(contracts.no_guarantees())
def main() -> None:
    git("gc", [], "/work/app")
