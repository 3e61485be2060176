"""Times whole `prove` processes, beside clauz3 in the same run. See docs/performance.md."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
IMPORTS = """import clauz3
from tools.git.trusted import contracts as rules
from tools.git.trusted.effects import git, git_push
"""
PEER_SECONDS = 300


def plan(guarantees: list[str], body: list[str]) -> str:
    decorators = "".join(f"@clauz3.guarantee(rules.{it})\n" for it in guarantees)
    lines = "".join(f"    {line}\n" for line in body)
    return f"{IMPORTS}\n\n{decorators}def main() -> None:\n{lines}"


def commit_and_push() -> str:
    guarantees = [
        'never_subcommands(["reset", "clean"])',
        'only_in("/repo")',
        'only_push_to_branch("main")',
    ]
    body = [
        'git("add", ["-A"], "/repo")',
        'git("commit", ["-m", "automated update"], "/repo")',
        'git_push("origin", "main", "/repo")',
    ]
    return plan(guarantees, body)


def branches(count: int) -> str:
    body = ['status = git("status", ["--short"], "/repo")']
    for number in range(count):
        body += [
            f'if "file{number}.txt" in status:',
            f'    git("add", ["file{number}.txt"], "/repo")',
            "else:",
            f'    git("log", ["-1", "--", "file{number}.txt"], "/repo")',
        ]
    return plan([f"runs_at_most({count + 1})"], body)


def calls(count: int) -> str:
    body = [f'git("log", ["-1", "--", "file{number}.txt"], "/repo")' for number in range(count)]
    return plan(["read_only()", 'only_in("/repo")', f"runs_at_most({count})"], body)


def seconds(command: list[str], project: Path, runs: int, must_prove: bool = True) -> float:
    """The median wall time. Infinity if the command outlasts the peer's limit."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        try:
            done = subprocess.run(command, cwd=project, capture_output=True, timeout=PEER_SECONDS)
        except subprocess.TimeoutExpired:
            return float("inf")
        times.append(time.perf_counter() - start)
        if must_prove and done.returncode != 0:
            raise SystemExit(f"{command} did not prove:\n{(done.stdout + done.stderr).decode()}")
    return statistics.median(times)


def peak_mib(command: list[str], project: Path) -> float:
    # A child of this process would inherit its peak, so GNU time measures it.
    timed = ["/usr/bin/time", "-f", "%M", *command]
    done = subprocess.run(timed, cwd=project, capture_output=True, text=True, check=True)
    return int(done.stderr.splitlines()[-1]) / 1024


def prover(program: str, project: Path) -> Callable[[str], list[str]]:
    """Installs the program's own layers, and gives the command that proves a plan's text."""
    project.mkdir()
    for layer in ["stdlib:git", "stdlib:web_search"]:
        subprocess.run([program, "install", layer], cwd=project, capture_output=True, check=True)
    roots = [str(root) for root in project.rglob("trusted")]
    base = str(Path(roots[0]).parents[2])

    def command(text: str) -> list[str]:
        (project / "plan.py").write_text(text)
        return [program, "prove", "plan.py", "--import-root", base, "--trusted-roots", *roots]

    return command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clauz3", help="the clauz3 0.2.1 program")
    parser.add_argument("--gitsworn", default=ROOT / "target/release/gitsworn")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        here, there = Path(scratch, "ours"), Path(scratch, "theirs")
        ours = prover(os.path.abspath(options.gitsworn), here)
        theirs = prover(os.path.abspath(options.clauz3), there)

        print("| Plan | gitsworn | Peak memory | clauz3 | Peak memory | Times faster |")
        print("| --- | --- | --- | --- | --- | --- |")
        compared = {
            "Add, commit and push": commit_and_push(),
            "100 two-way branches": branches(100),
            "100 calls": calls(100),
        }
        for name, text in compared.items():
            fast, slow = seconds(ours(text), here, 31), seconds(theirs(text), there, 3)
            small, large = peak_mib(ours(text), here), peak_mib(theirs(text), there)
            cells = f"{fast * 1000:.1f} ms | {small:.1f} MiB | {slow:.2f} s | {large:.0f} MiB"
            print(f"| {name} | {cells} | {slow / fast:,.0f} |", flush=True)

        print("\n| Size | Calls in a row | Two-way branches |\n| --- | --- | --- |")
        for size in [200, 2_000, 20_000]:
            pair = [seconds(ours(make(size)), here, 7) for make in (calls, branches)]
            print(f"| {size:,} | {pair[0] * 1000:.0f} ms | {pair[1] * 1000:.0f} ms |", flush=True)

        samples = sorted((ROOT / "tests/plans/everyday").glob("*.py"))
        times = [seconds(ours(it.read_text()), here, 5, must_prove=False) for it in samples]
        middle, worst = statistics.median(times) * 1000, max(times) * 1000
        print(f"\n{len(samples)} everyday plans: median {middle:.1f} ms, slowest {worst:.0f} ms")


if __name__ == "__main__":
    main()
