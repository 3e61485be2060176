//! The manual's examples work.

use std::fs::read_to_string;

use crate::sandbox::{Outcome, Sandbox, project};

#[test]
fn the_readmes_first_command_runs_with_no_terminal_and_no_solver() {
    let readme = read_to_string(project("README.md")).unwrap();
    let command = readme.lines().find_map(|line| line.strip_prefix("cargo run -q -- ")).unwrap();
    let sandbox = Sandbox::with_repository();
    for example in ["examples/recent_work.py", "examples/policy.json"] {
        sandbox.write(&format!("repo/{example}"), read_to_string(project(example)).unwrap());
    }
    let mut binary = sandbox.binary();
    Outcome::of(binary.current_dir(sandbox.root.join("repo")).args(command.split(' ')))
        .exits(0)
        .says(" first\n");
}

#[test]
fn every_plan_in_the_manual_proves() {
    let pages =
        ["README.md", "docs/plans.md"].map(|page| read_to_string(project(page)).unwrap()).concat();
    let plans: Vec<_> = pages
        .split("```python\n")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once("```")?.0))
        .collect();
    assert!(plans.len() >= 2);
    for plan in plans {
        Sandbox::new().prove(plan).exits(0);
    }
}

#[test]
fn the_manual_lists_every_bundled_contract() {
    let page = read_to_string(project("docs/layers.md")).unwrap();
    let listed = &Sandbox::new().gitsworn("tools --json").json()[0];
    let contracts: Vec<_> = listed["layers"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|it| it["contracts"].as_array().unwrap())
        .collect();
    assert_eq!(contracts.len(), 15);
    for contract in contracts {
        assert!(page.contains(&format!("`{}(", contract["name"].as_str().unwrap())), "{contract}");
    }
}
