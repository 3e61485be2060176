//! Layers: what they can declare, when they load, and `install`, `test` and `tools`.

use crate::sandbox::{Outcome, Sandbox, plan, z3};

const CONTRACTS: &str = "tools/git/trusted/contracts.py";

/// A library in `bank/`, with a layer that is not bundled.
fn bank() -> Sandbox {
    let sandbox = Sandbox::new().with("GITSWORN_Z3", &z3());
    sandbox.write(
        "bank/tools/bank/trusted/effects.py",
        "import os, clauz3, deal
@clauz3.requires(lambda amount: amount > 0, message='amount must be positive')
@deal.has('money')
@clauz3.trusted
def pay(to: str, amount: int) -> None:
    with open(os.devnull) as f:
        pass
@deal.pre(lambda account: account != '')
@deal.has('read', 'trusted')
def balance(account: str) -> int: ...
def helper(): ...
LIMITS = [1]
",
    );
    sandbox.write(
        "bank/tools/bank/trusted/contracts.py",
        "from clauz3.spec import contract, effect
from .effects import pay
Pay = effect('money')
@contract
def spends_at_most(total: int):
    '''Keeps to a budget.'''
    return Pay.sum(lambda e: e.amount) <= total
@contract
def pays_each_once(): return effect(pay).distinct(lambda e: e.to)
@contract
def large_payments_under(count: int): return Pay.where(lambda e: e.amount > 9).count() < count
@contract
def never_pays(who: str): return Pay.where(lambda e: e.to == who).empty()
@contract
def only_small(): return Pay.all(lambda e: e.amount < 10)
@contract
def misspelt(): return effect('mony').empty()
@contract
def pays_at_least_once(): return Pay.count() >= 1
@contract
def raises(): return Pay.all(lambda e: 1 // 0)
@contract
def both(): return Pay.empty() and effect('read').empty()
",
    );
    sandbox
}

fn bank_plan(guarantee: &str, body: &str) -> String {
    format!(
        "import clauz3
from tools.bank.trusted import contracts, effects
from tools.bank.trusted.effects import balance, pay
@clauz3.guarantee(contracts.{guarantee})
def main():
    {body}
"
    )
}

fn prove_with_bank(sandbox: &Sandbox, guarantee: &str, body: &str) -> Outcome {
    sandbox.write("plan.py", bank_plan(guarantee, body));
    sandbox.gitsworn("prove plan.py --trusted-root bank/tools/bank/trusted")
}

#[test]
fn every_kind_of_relation_proves_and_refutes() {
    let sandbox = bank();
    let cases = [
        (
            "spends_at_most(10)",
            "pay('a', 4); pay('b', max(1, min(balance('x'), 6)))",
            "pay('a', 4); pay('b', max(1, min(balance('x'), 7)))",
        ),
        ("pays_each_once()", "for to in 'abc': pay(to, 1)", "for to in 'aba': pay(to, 1)"),
        ("large_payments_under(2)", "pay('a', 10); pay('a', 9)", "pay('a', 10); pay('a', 10)"),
        ("never_pays('b')", "pay('a', 1)", "pay('a' if balance('x') else 'b', 1)"),
        (
            "only_small()",
            "n = balance('x'); 0 < n < 10 and pay('a', n)",
            "n = balance('x'); n < 10 and pay('a', n)",
        ),
    ];
    for (guarantee, keeps, breaks) in cases {
        prove_with_bank(&sandbox, guarantee, keeps).exits(0);
        prove_with_bank(&sandbox, guarantee, breaks).exits(1).says("refuted");
    }
    prove_with_bank(&sandbox, "only_small()", "balance('')")
        .exits(1)
        .says("a precondition is broken");
    prove_with_bank(&sandbox, "spends_at_most(1)", "pass")
        .says("Keeps to a budget. (spends_at_most(1))");
}

#[test]
fn a_faulty_contract_proves_nothing() {
    let sandbox = bank();
    prove_with_bank(&sandbox, "misspelt()", "pay('a', 1)").exits(1).says("\"mony\"");
    prove_with_bank(&sandbox, "pays_at_least_once()", "pay('a', 1)")
        .exits(1)
        .says("may end before");
    prove_with_bank(&sandbox, "raises()", "pay('a', 1)").exits(1).says("ZeroDivisionError");
    prove_with_bank(&sandbox, "both()", "pay('a', 1)").exits(1).says("truth test");
}

#[test]
fn a_plan_reaches_only_effects_and_contracts() {
    let sandbox = bank();
    for body in [
        "effects.helper()",
        "effects.LIMITS.clear()",
        "effects.os.system('x')",
        "contracts.Pay",
        "effects.clauz3.trusted",
    ] {
        prove_with_bank(&sandbox, "only_small()", body).exits(1).says("that can be used here");
    }
    prove_with_bank(&sandbox, "only_small()", "effects.pay('a', 1)").exits(0);
    sandbox.gitsworn("run plan.py --trusted-root bank/tools").exits(2).says("has a Python body");
}

#[test]
fn a_layer_that_is_only_found_loads_only_if_it_is_the_bundled_one() {
    let sandbox = bank();
    sandbox.gitsworn("install stdlib:git").exits(0);
    let (original, writes) =
        (sandbox.read(CONTRACTS), plan(&["g.read_only()"], "git('tag', ['v1'], '/r')"));
    sandbox.write(CONTRACTS, original.replace('\n', "\r\n"));
    sandbox.prove(&writes).exits(1).says("refuted");
    sandbox.write(CONTRACTS, original.replace("git.only_reads", "git.is_known"));
    sandbox
        .prove(&writes)
        .exits(1)
        .says("differs from the bundled layer")
        .says("--trusted-root tools/git/trusted");
    sandbox.gitsworn("prove plan.py --import-root .").exits(1).says("differs");
    sandbox.gitsworn("prove plan.py --trusted-root tools/git/trusted").exits(0);

    sandbox.write("plan.py", bank_plan("only_small()", "pass"));
    sandbox.gitsworn("prove plan.py --import-root bank").exits(1).says("is not trusted");
    sandbox.gitsworn("prove plan.py --trusted-root nowhere").exits(2).says("nowhere");
}

#[test]
fn a_second_name_for_an_effect_does_not_escape_its_guarantees() {
    let sandbox = bank();
    sandbox.gitsworn("install stdlib:git --into copy").exits(0);
    std::fs::rename(sandbox.root.join("copy/tools/git"), sandbox.root.join("copy/tools/twin"))
        .unwrap();
    let through_twin = plan(&["g.no_git()"], "other('log', [], '/r')")
        + "from tools.twin.trusted.effects import git as other\n";
    sandbox.write("plan.py", through_twin);
    sandbox
        .gitsworn("prove plan.py --trusted-root copy/tools/twin/trusted")
        .exits(1)
        .says("refuted");

    std::os::unix::fs::symlink("bank", sandbox.root.join("bank/tools/alias")).unwrap();
    sandbox.write(
        "plan.py",
        bank_plan("pays_each_once()", "pass")
            + "from tools.alias.trusted.effects import pay as other\n",
    );
    sandbox.gitsworn("prove plan.py --trusted-root bank/tools").exits(1).says("another name");
}

#[test]
fn install_overwrites_no_changed_file_without_force() {
    let sandbox = Sandbox::new();
    sandbox.gitsworn("install stdlib:git").exits(0).says("added");
    sandbox.gitsworn("install stdlib:git").exits(0).says("unchanged");
    let original = sandbox.read(CONTRACTS);
    sandbox.write(CONTRACTS, "mine");
    std::fs::remove_file(sandbox.root.join("tools/git/trusted/effects.py")).unwrap();
    sandbox.gitsworn("install stdlib:git").exits(1).says("--force").says(CONTRACTS);
    assert!(sandbox.read(CONTRACTS) == "mine" && !sandbox.has("tools/git/trusted/effects.py"));
    sandbox.gitsworn("install stdlib:git --force").exits(0).says("replaced");
    assert_eq!(sandbox.read(CONTRACTS), original);
    sandbox.gitsworn("install stdlib:svn").exits(2).says("stdlib:web_search");
}

#[test]
fn install_takes_a_folder_or_a_git_url_and_follows_no_link() {
    let sandbox = bank();
    for command in ["init -q", "add .", "commit -qm layer"] {
        sandbox.git("bank", command);
    }
    let url = format!("file://{}/bank", sandbox.root.display());
    for (into, source) in [("a", "bank"), ("b", "bank/tools"), ("c", &url)] {
        sandbox.gitsworn(&format!("install {source} --into {into}")).exits(0);
        assert!(sandbox.has(&format!("{into}/tools/bank/trusted/effects.py")));
    }
    std::os::unix::fs::symlink("a/tools", sandbox.root.join("tools")).unwrap();
    sandbox.gitsworn("install stdlib:git").exits(2).says("symbolic link");
    std::os::unix::fs::symlink("../../home/.gitconfig", sandbox.root.join("bank/tools/secret"))
        .unwrap();
    sandbox.gitsworn("install bank --into d").exits(2).says("link");
    assert!(!sandbox.has("d") && !sandbox.has("a/tools/git"));
}

#[test]
fn test_checks_a_librarys_cases() {
    let sandbox = bank();
    sandbox.gitsworn("test stdlib:git").exits(0).says("20 passed, 0 failed");
    sandbox.gitsworn("test stdlib:web_search").exits(0).says("10 passed, 0 failed");
    sandbox.gitsworn("test bank").exits(2).says("no tests/cases");
    sandbox.write("bank/tests/cases/a_pass.py", bank_plan("only_small()", "pay('a', 1)"));
    sandbox.write("bank/tests/cases/a_fail.py", bank_plan("only_small()", "pay('a', 10)"));
    sandbox.gitsworn("test bank").exits(0).says("2 passed, 0 failed");
    sandbox.write("bank/tests/cases/b_pass.py", bank_plan("only_small()", "pay('a', 10)"));
    sandbox.write("bank/tests/cases/b_fail.py", bank_plan("only_small()", "pay('a', 1)"));
    sandbox.write("bank/tests/cases/c_fail.py", "def (");
    sandbox.write("bank/tests/cases/d_fail.py", "");
    sandbox.gitsworn("test bank").exits(1).says("2 passed, 4 failed");
}

#[test]
fn tools_lists_effects_and_contracts() {
    let sandbox = bank();
    let listed = &sandbox.gitsworn("tools --json --trusted-root bank/tools").exits(0).json()[0];
    let count = |layer: &serde_json::Value, what: &str| layer[what].as_array().unwrap().len();
    let counts: Vec<_> = listed["layers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (count(it, "effects"), count(it, "contracts")))
        .collect();
    assert_eq!(counts, [(2, 9), (2, 10), (1, 5)]);
    sandbox
        .gitsworn("tools")
        .exits(0)
        .says("effect git_push(remote: str, branch: str, cwd: str) -> str");
}
