//! Whatever a plan holds, it ends with a problem that says what is wrong.

use crate::lab;

/// The plan is not proved, or its run is stopped, with a message that holds `words`.
#[track_caller]
fn ends_with(words: &str, body: &str) {
    let message = match lab::prove(body, None).into_proved() {
        Ok(plan) => lab::run(&plan, &[Some("200".into())]).err().unwrap_or_default(),
        Err(proof) => lab::messages(&proof),
    };
    assert!(message.contains(words), "{body:.200}\n  gives: {message:.200}");
}

/// Comes close to the limit on steps at once, so that what follows meets it soon.
const NEARLY_SPENT: &str = "spent = 'x' * 2 ** 22\nfor _ in range(600):\n    spent == ''\n";

#[track_caller]
fn runs_out_of_steps(body: &str) {
    ends_with("steps", &format!("{NEARLY_SPENT}{body}"));
}

fn nested_blocks(head: &str, tail: &str, depth: usize) -> String {
    let opening = (0..depth).map(|level| format!("{:level$}{head}\n", ""));
    let closing = (0..depth).rev().map(|level| format!("{:level$}{tail}\n", ""));
    opening.chain([format!("{:depth$}again()\n", "")]).chain(closing).collect()
}

#[test]
fn a_plan_that_is_only_nearly_spent_ends_well() {
    assert_eq!(lab::messages(&lab::prove(NEARLY_SPENT, None)), "");
}

#[test]
fn deep_syntax() {
    let kinds = [
        ("[", "]"),
        ("(1, ", ")"),
        ("{1: ", "}"),
        ("len(", ")"),
        ("-", ""),
        ("not ", ""),
        ("lambda: ", ""),
        ("1 if 1 else ", ""),
        ("2 ** ", ""),
        ("", " + 1"),
        ("", ".a"),
        ("", "[0]"),
        ("", "()"),
        ("[x for x in ", "]"),
        ("f'{", "}'"),
    ];
    for depth in [300, 3_000, 30_000] {
        for (open, close) in kinds {
            ends_with("nested", &format!("{}ask{}", open.repeat(depth), close.repeat(depth)));
        }
        ends_with("nested", &format!("[1 {}]", "for x in [1] ".repeat(depth)));
    }
    for head in ["if 1:", "while 1:", "for x in [1]:", "def f():"] {
        ends_with("nested", &nested_blocks(head, "pass", 1_000));
    }
}

#[test]
fn long_flat_syntax_is_no_problem() {
    let arms = "elif n == 1:\n    pass\n".repeat(5_000);
    let body = format!("n = 0\nif n:\n    pass\n{arms}print({}0)", "n or ".repeat(5_000));
    assert_eq!(lab::messages(&lab::prove(&body, None)), "");
}

#[test]
fn endless_recursion() {
    ends_with("calls are nested", "main()");
    ends_with("calls are nested", "def f(x):\n    return sorted([x], key=f)\nf(1)");
    ends_with("calls are nested", "g = []\nfor _ in range(999):\n    g = iter(g)\nlist(g)");
    for (head, tail) in [("try:", "except ValueError: pass"), ("for x in [1]:", "pass")] {
        ends_with("calls are nested", &format!("again = main\n{}", nested_blocks(head, tail, 190)));
    }
}

#[test]
fn endless_loops() {
    runs_out_of_steps("while True:\n    pass");
    runs_out_of_steps("xs = [1]\nfor x in xs:\n    xs.append(x)");
    runs_out_of_steps("def f(n):\n    return n and f(n - 1) + f(n - 1)\nf(99)");
    ends_with("never ends", "while True:\n    for w in ask_words():\n        pass");
}

#[test]
fn huge_integers() {
    for body in ["10 ** 10 ** 10", "1 << 10 ** 9", "int('9' * 5000)", &"9".repeat(100_000)] {
        ends_with("digits", body);
    }
    ends_with("digits", "n = 2\nwhile True:\n    n *= n");
    ends_with("digits", "n, k = len(ask()) + 1, 2 ** 999\nwhile 1:\n    n = n * k - k + 1");
    ends_with("digits", "7 ** abs(int(ask()) * 99)");
}

#[test]
fn huge_strings() {
    for body in ["'x' * 10 ** 12", "'x' * 10 ** 30", "f'{1:9999999999}'", "'x'.ljust(2 ** 40)"] {
        ends_with("MiB", body);
    }
    ends_with("MiB", "s = 'x'\nwhile True:\n    s += s");
    ends_with("MiB", "s = 'x' * 2 ** 15\ns.replace('x', s)");
    ends_with("MiB", "'x' * int(ask()) ** 5");
    ends_with("MiB", "ask_words(about=['x' * 2 ** 20] * 10 ** 5)");
}

#[test]
fn long_strings_cost_steps() {
    for work in ["s < t", "s in ask()", "ask() == s", "s in {}", "ask().endswith(s)"] {
        runs_out_of_steps(&format!("s, t = 'x' * 2 ** 20, 'x' * 2 ** 20\nwhile True:\n    {work}"));
    }
    runs_out_of_steps("('\\n' * 2 ** 20).splitlines()");
    runs_out_of_steps("(',' * 2 ** 20).split(',')");
}

#[test]
fn huge_lists() {
    for body in ["[0] * 10 ** 12", "range(10 ** 30)", "range(10 ** 4000, 10 ** 4000 + 10 ** 6)"] {
        ends_with("steps", body);
    }
    ends_with("steps", "[0] * int(ask()) ** 3");
    runs_out_of_steps("xs = [0]\nwhile True:\n    xs += xs");
}

#[test]
fn deep_and_cyclic_values() {
    ends_with("levels deep", "t = ()\nwhile True:\n    t = (t,)");
    ends_with("levels deep", "d = {0: 0}\nwhile True:\n    for e in d.items():\n        d[0] = e");
    for work in ["print(a)", "a == b", "a < b", "sorted([a, b])"] {
        ends_with("levels deep", &format!("a, b = [], []\na.append(a)\nb.append(b)\n{work}"));
    }
}

#[test]
fn shared_values() {
    let doubled = |pair| format!("a, b = 1, 2\nfor _ in range(60):\n    a, b = {pair}\n");
    runs_out_of_steps(&(doubled("(a, a), (b, b)") + "a if ask() else b"));
    for work in ["str(a)", "a == b", "sorted([a, b])"] {
        runs_out_of_steps(&(doubled("[a, a], [b, b]") + work));
    }
}

#[test]
fn what_has_no_meaning_is_named() {
    let cases = [
        ("`class`", "class A: pass"),
        ("`with`", "with ask(): pass"),
        ("`yield`", "yield 1"),
        ("`eval`", "eval('1')"),
        ("`_column`", "_column([])"),
        ("import", "import os"),
        ("must be str", "send(1)"),
        ("`+`", "'a' + 1"),
        ("twice", "g = iter([1])\nlist(g), list(g)"),
        ("Expected", "def ("),
    ];
    for (words, body) in cases {
        ends_with(words, body);
    }
}
