//! Bad plans get a message that names the cause, and are never proved.

use crate::sandbox::{IMPORTS, Sandbox, plan};

#[test]
fn a_plan_cannot_define_rebind_or_import() {
    let sandbox = Sandbox::new();
    let cases = [
        ("import os", "cannot import `os`"),
        ("from subprocess import run", "cannot import `subprocess.run`"),
        ("import deal", "cannot import `deal`"),
        ("from gitsworn import native", "cannot import"),
        ("from clauz3.spec import contract", "cannot import"),
        ("from tools.git.trusted.contracts import Git", "cannot import"),
        ("from tools.git.trusted.effects import *", "import *"),
        ("from . import effects", "cannot import"),
        ("from tools.git.trusted.effects import git_push as git", "imported twice"),
        ("def f():\n    import os", "below the top level"),
        ("__import__('os')", "not defined"),
        ("eval('1')", "not defined"),
        ("git = print", "cannot bind it again"),
        ("def git(a, b, c): pass", "cannot bind it again"),
        ("for g in []: pass", "cannot bind it again"),
        ("g.read_only = g.no_guarantees", "changing an attribute"),
        ("@clauz3.trusted\ndef f(): pass", "the only decorator"),
        ("g.no_git()", "is a contract"),
        ("git('log', [], '/r')", "only the target function"),
        ("if __name__ == '__main__':\n    git('log', [], '/r')", "__main__"),
        ("def main(): git('clean', ['-f'], '/r')", "not on the `main` that would run"),
        ("main = lambda: git('clean', ['-f'], '/r')", "no function `main`"),
    ];
    for (addition, cause) in cases {
        sandbox
            .prove(plan(&["g.read_only()"], "pass") + addition)
            .exits(1)
            .says("unknown")
            .says(cause);
    }
    for ending in ["if __name__ == \"__main__\":\n    main()", "main()"] {
        sandbox.prove(plan(&["g.read_only()"], "git('log', [], '/r')") + ending).exits(0);
    }
}

#[test]
fn a_guarantee_must_be_a_contract_with_literal_arguments() {
    let cases = [
        ("g.read_only", "one contract"),
        ("True", "one contract"),
        ("g.read_only() or g.no_git()", "one contract"),
        ("git('log', [], '/r')", "one contract"),
        ("g.read_olny()", "read_olny"),
        ("g.only_in('/' + 'r')", "must be literals"),
        ("g.only_in()", "needs its argument `root`"),
        ("g.only_in('/r/..')", "`..` segment"),
        ("g.never_subcommands('reset')", "must be list[str], not str"),
        ("g.never_subcommands(['reset --hard'])", "one subcommand"),
        ("g.runs_at_most('3')", "must be int, not str"),
        ("g.runs_at_most(-1)", "no plan can keep"),
    ];
    for (guarantee, cause) in cases {
        Sandbox::new().prove(plan(&[guarantee], "pass")).exits(1).says(cause).says("plan.py:6:");
    }
}

#[test]
fn bad_bodies_name_their_cause() {
    let cases = [
        ("git('log', [], '/r'".to_owned(), "error[syntax]"),
        ("git('log', '-1', '/r')".into(), "`args` of `git()` must be list[str], not str"),
        ("git('log', [1], '/r')".into(), "a list that holds int"),
        ("git('log', [])".into(), "needs its argument `cwd`"),
        ("git('log', [], '/r/../s')".into(), "parent-directory"),
        ("git('', [], '/r')".into(), "non-empty"),
        ("git_push('origin', 'a:b', '/r')".into(), "refspec"),
        ("git_push('https://example.com/r', 'b', '/r')".into(), "URL"),
        ("class A: pass".into(), "`class` is not supported"),
        (format!("x = {}1{}", "[".repeat(300), "]".repeat(300)), "nested more than 200"),
        (format!("x = {}1", "(".repeat(1_000_000)), "nested more than 200"),
        (format!("x = 1{}", " + 1".repeat(500_000)), "nested more than 200"),
        (format!("x = {}", "9".repeat(100_000)), "4300 digits"),
        ("x = 9 ** 9 ** 9".into(), "4300 digits"),
        ("x = 'x' * 10 ** 12".into(), "128 MiB"),
        ("x = [0] * 10 ** 12".into(), "steps"),
        ("main()".into(), "nested more than 200"),
        ("while True:\n    x = 'x' * 1000000".into(), "never ends"),
    ];
    for (body, cause) in cases {
        let outcome =
            Sandbox::new().prove(plan(&["g.no_guarantees()"], &body)).exits(1).says(cause);
        assert!(outcome.all().len() < 2000, "{}", outcome.all());
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let sandbox = Sandbox::new();
    let clean = plan(
        &["s.query_length_at_most(3)"],
        "naïve = '''é\\\n\nb'''\nweb_search(naïve.replace(' ', ''))",
    );
    let expected = sandbox.prove(&clean).exits(0).stdout;
    let forms = [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("    naïve", "\tnaïve").replace("    web", "\tweb"),
        format!("\n\n{}", clean.trim_end()),
    ];
    for form in forms {
        assert_eq!(sandbox.prove(form).exits(0).stdout, expected);
    }
    let utf16: Vec<_> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    sandbox.prove(utf16).exits(2).says("save it as UTF-8");
    sandbox.prove(IMPORTS.to_owned() + &"#".repeat(5 << 20)).exits(2).says("limit of 4 MiB");
    sandbox.prove("").exits(1).says("no function `main`");
    sandbox.gitsworn("prove home").exits(2).says("cannot read home");
}
