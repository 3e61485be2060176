import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git_push


@clauz3.guarantee(contracts.no_guarantees())
def main() -> None:
    git_push("backup", "+trunk", "/work/app")
