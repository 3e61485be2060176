import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git


@clauz3.guarantee(contracts.runs_at_most(2))
def main() -> None:
    for name in ["a", "b", "c"]:
        git("tag", [name], "/work/app")
