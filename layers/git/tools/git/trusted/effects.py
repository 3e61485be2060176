"""The two ways in which a plan reaches git. Their bodies are in gitsworn itself."""

import clauz3
import deal
import gitsworn
from clauz3._path_safety import has_no_parent_segments


@clauz3.requires(
    lambda cwd: has_no_parent_segments(cwd),
    message="cwd must not contain parent-directory segments",
)
@clauz3.requires(
    lambda subcommand, cwd: len(subcommand) > 0 and len(cwd) > 0,
    message="subcommand and cwd must be non-empty",
)
@deal.has("io", "syscall")
@clauz3.trusted
@gitsworn.native
def git(subcommand: str, args: list[str], cwd: str) -> str:
    """Runs one git command in cwd, with no shell, and gives its standard output.
    Raises if git fails or takes over 120 seconds.
    """
    raise NotImplementedError


@clauz3.requires(
    lambda remote, branch: gitsworn.holds("git.is_plain_push", remote, branch),
    message="remote and branch must be plain names, with no force, refspec, option or URL",
)
@clauz3.requires(
    lambda cwd: has_no_parent_segments(cwd),
    message="cwd must not contain parent-directory segments",
)
@clauz3.requires(
    lambda remote, branch, cwd: len(remote) > 0 and len(branch) > 0 and len(cwd) > 0,
    message="remote, branch, and cwd must be non-empty",
)
@deal.has("network", "io", "syscall")
@clauz3.trusted
@gitsworn.native
def git_push(remote: str, branch: str, cwd: str) -> str:
    """Sends one local branch or tag to the same name on a configured remote. Never forces.
    Raises if the push fails or takes over 120 seconds.
    """
    raise NotImplementedError
