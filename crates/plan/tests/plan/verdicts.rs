//! Plans that sit close to the line between proved and not.

use crate::lab;

/// Each case begins with a line such as `proved at_most(3)`.
#[test]
fn each_plan_gets_its_verdict() {
    let mut faults = Vec::new();
    for case in include_str!("verdicts.txt").split("\n\n") {
        let (head, body) = case.split_once('\n').unwrap();
        let (wanted, contract) = head.split_once(' ').unwrap();
        let proof = lab::prove(body, Some(contract));
        let verdict = proof.verdict();
        if verdict.name() != wanted {
            faults.push(format!("{case}\n  is {}: {}", verdict.name(), lab::messages(&proof)));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
