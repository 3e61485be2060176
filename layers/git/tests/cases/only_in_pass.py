import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git


@clauz3.guarantee(contracts.only_in("/work/app"))
def main() -> None:
    git("diff", ["--", "../docs"], "/work/app/src")
