import clauz3
from tools.git.trusted import contracts
from tools.git.trusted.effects import git_push


@clauz3.guarantee(contracts.only_push_to_remote("backup"))
def main() -> None:
    git_push("backup", "v3", "/work/app")
