"""What a plan can promise about git. Each contract judges the whole command, not its name."""

from clauz3 import spec
from clauz3._path_safety import has_no_parent_segments
from clauz3.spec import ContractSpec, contract, effect
from gitsworn import holds, proviso
from tools.git.trusted.effects import git, git_push

Git = effect(git)
Push = effect(git_push)


def _every_command(test: str) -> ContractSpec:
    return Git.all(lambda e: holds(test, e.subcommand, e.args, e.cwd))


# An opaque command could do anything, so no promise survives one.
_NONE_OPAQUE = proviso(_every_command("git.is_known"))
# `git("push", ...)` goes to a target that nobody checked.
_NO_OTHER_PUSH = proviso(_every_command("git.never_pushes"))


def _is_under(path: str, root: str) -> bool:
    folder = root.removeprefix("./").rstrip("/")
    if folder in (".", ""):
        return path.startswith("/") == root.startswith("/")
    spellings = [folder] if folder.startswith("/") else [folder, "./" + folder]
    return any(path == name or path.startswith(name + "/") for name in spellings)


@contract(description="Nothing is promised about git.")
def no_guarantees() -> ContractSpec:
    return spec.no_guarantees()


@contract(description="No git command runs, apart from git_push.")
def no_git() -> ContractSpec:
    return Git.empty()


@contract(description="Every git command only reads, and nothing is fetched or pushed.")
def read_only() -> ContractSpec:
    return _every_command("git.only_reads") & Push.empty()


@contract(description="Every git command is one of {allowlist}.")
def only_subcommands(allowlist: list[str]) -> ContractSpec:
    return Git.all(lambda e: e.subcommand in allowlist) & _NONE_OPAQUE


@contract(description="No git command is one of {blocklist}.")
def never_subcommands(blocklist: list[str]) -> ContractSpec:
    # An entry such as "reset --hard" would match nothing, and so promise less than it reads.
    if any(name.split() != [name] for name in blocklist):
        raise ValueError('each entry is one subcommand, such as "reset", with no options')
    # It says nothing of the commands that the plan does run.
    return proviso(Git.all(lambda e: e.subcommand not in blocklist)) & _NONE_OPAQUE


@contract(description="Every git command and push runs under {root}, and names no place outside.")
def only_in(root: str) -> ContractSpec:
    if not root or not has_no_parent_segments(root):
        raise ValueError("the root must not be empty, or hold a `..` segment")
    commands = Git.all(
        lambda e: (
            _is_under(e.cwd, root) and holds("git.stays_under", root, e.subcommand, e.args, e.cwd)
        )
    )
    pushes = Push.all(
        lambda e: _is_under(e.cwd, root) and holds("git.stays_under", root, "push", [], e.cwd)
    )
    return commands & pushes


@contract(description="At most {count} git commands run, not counting git_push.")
def runs_at_most(count: int) -> ContractSpec:
    return (Git.count() <= count) & _NONE_OPAQUE


@contract(description="Nothing is pushed.")
def no_push() -> ContractSpec:
    return Push.empty() & _NO_OTHER_PUSH


@contract(description="Every push goes to the remote {remote}, and no remote is repointed.")
def only_push_to_remote(remote: str) -> ContractSpec:
    stays_put = proviso(_every_command("git.never_repoints"))
    return Push.all(lambda e: e.remote == remote) & _NO_OTHER_PUSH & stays_put


@contract(description="Every push sends {branch} and nothing else.")
def only_push_to_branch(branch: str) -> ContractSpec:
    return Push.all(lambda e: e.branch == branch) & _NO_OTHER_PUSH
