//! What the grammar says of chosen command lines.

use gitsworn_git::grammar::Action::{self, *};
use gitsworn_git::grammar::{Behaviour, Rest, Word, classify};

/// A word may end in `<data>` or `<any>`, and starts with `@` if it is repeated.
fn word(notation: &str) -> Word {
    let text = notation.trim_start_matches('@');
    let (text, rest) = match (text.strip_suffix("<data>"), text.strip_suffix("<any>")) {
        (Some(prefix), _) => (prefix, Rest::Data),
        (_, Some(prefix)) => (prefix, Rest::Unknown),
        _ => (text, Rest::Nothing),
    };
    Word { text: text.to_owned(), rest, repeated: notation.starts_with('@') }
}

fn judge(line: &str, cwd: Option<&str>) -> Behaviour {
    let words: Vec<_> = line.split_whitespace().map(word).collect();
    classify(&words[0], &words[1..], cwd)
}

/// Each of the comma-separated lines may do exactly these things.
fn assert_does(expected: &[Action], lines: &str) {
    let mut wrong = Vec::new();
    for line in lines.split(", ").flat_map(|line| line.split(",\n")) {
        let behaviour = judge(line, Some("/repo"));
        if !Action::ALL.iter().all(|action| behaviour.may(*action) == expected.contains(action)) {
            wrong.push((line.trim(), Action::ALL.map(|action| behaviour.why(action))));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn reads() {
    assert_does(
        &[],
        "status --porcelain=v2 -b -uall, log --oneline -20 --graph --all --decorate, log --grep push,
         log -n 5 --since=yesterday --author Ada --no-merges --pretty=format:%h -- src, log -p -S x,
         log --follow --diff-filter=A --no-color --date=short -L1,2:a, log --end-of-options -x,
         diff --cached --stat -U0 -w main...HEAD, diff --no-ext-diff --no-textconv -M50%, diff -pw,
         show --no-patch --format=%B HEAD, show -s, branch, branch -avv, branch --list hotfix,
         branch --merged main, branch -r --contains abc, branch --no-merged, branch --show-current,
         branch --sort=-committerdate --format=%(refname:short), branch --li x, tag, tag -l v*,
         tag -n5 v1, tag --points-at HEAD, tag --sort=-v:refname, remote, remote -v,
         remote get-url origin, remote show -n origin, remote show, config user.name, config -l,
         config --get-regexp alias x, config get user.name, config -f .gitmodules --get a.b, reflog,
         reflog -10, reflog show main, stash list, stash show -p, worktree list --porcelain,
         describe --tags --abbrev=0 --dirty, blame -L 1,2 -w -- a, shortlog -sne HEAD, notes,
         rev-parse --abbrev-ref --symbolic-full-name HEAD, rev-list --left-right --count a...b,
         ls-files --others --exclude-standard, ls-tree -r --name-only HEAD, cat-file -p HEAD,
         grep -rniE -3 /api/ -- src, symbolic-ref --short HEAD, merge-base --is-ancestor a b,
         diff-tree --no-commit-id --name-only -r HEAD, clean -ndx, submodule status --recursive",
    );
}

#[test]
fn reads_with_words_that_are_not_known() {
    assert_does(
        &[],
        "show --stat <data>, log <data>, log --author=<data>, log -n <data>, log -<data>,
         log -n<data>, branch --list <data>, show HEAD:<data>, log HEAD~<any>, remote <data>,
         log -- @<any>, log @<data>, log --grep=<any>, config --get <data>, grep -e <any>,
         log --format=<data>, branch --list @<data>, reflog <data>, branch --merged <any>",
    );
}

#[test]
fn writes() {
    assert_does(
        &[Writes],
        "add -A, add -- <any>, add -- @<data>, commit -am x, commit -m <any>, commit -m<any>,
         commit --no-verify --allow-empty -F -, commit -m --amend, branch x, branch --del x,
         branch <data>, branch @<data>, branch --format @<data> --list x, tag v2, tag -a v2 -m x,
         config user.name x, config user.name <any>, config set User.Email x, config --unset pull.ff,
         config --global user.name x, checkout -b x main, switch -c x, switch -, restore --staged a,
         reset, reset -- a, reset HEAD a, stash, stash -u, stash push -m <any> -- a, stash pop,
         merge --no-ff --no-edit -X theirs x, merge -s ours x, cherry-pick -x <data>, rm -r a,
         revert --no-edit HEAD, mv a src/hooks/config, gc --auto, init -b main sub, apply --3way p,
         am p, format-patch -3 -o /tmp/out, archive -o out.tar HEAD, bisect start a b, notes add -m x,
         worktree add -b x ../x, log --output=out.txt, log --output=/repo/out.txt,
         diff --output <data>, symbolic-ref HEAD refs/heads/x, bundle create out.bundle --all",
    );
}

#[test]
fn destructive_writes() {
    assert_does(
        &[Writes, DiscardsWork],
        "reset --hard, reset --h, branch -D x, clean -fd, checkout -- a, checkout ., restore a,
         restore -SW a, restore --staged --no-staged a, stash drop, stash clear, tag -d v1,
         switch -f x, gc --prune=now, worktree remove -f x, merge --abort",
    );
    assert_does(
        &[Writes, RewritesHistory],
        "commit --amend, commit --am, rebase -i HEAD~3, reset --soft HEAD~1, reset <data>, tag -f v1,
         update-ref refs/heads/x HEAD, switch -C x",
    );
    assert_does(
        &[Writes, DiscardsWork, RewritesHistory],
        "reset --hard HEAD~1, reflog expire --expire=now --all, branch -f x",
    );
}

#[test]
fn remotes() {
    assert_does(&[Fetches], "ls-remote --heads origin, remote show origin");
    assert_does(
        &[Fetches, Writes],
        "fetch --all --prune --tags, fetch origin <data>, pull --ff-only, pull . topic,
         fetch git@example.com:a/b, fetch ssh://[::1]/a, fetch https://<any>, remote update,
         submodule update --recursive",
    );
    assert_does(&[Fetches, Writes, RepointsRemote], "submodule update --init");
    assert_does(&[Fetches, Writes, DiscardsWork], "fetch -p origin refs/heads/*:refs/heads/*");
    assert_does(&[Fetches, Writes, RewritesHistory], "pull --rebase origin main, fetch . +a:b");
    assert_does(&[Pushes, Writes], "push, push -u origin HEAD");
    assert_does(&[Pushes, Writes, RewritesHistory], "push -f, push origin +main");
    assert_does(&[Pushes, Writes, DiscardsWork], "push origin :x, push --delete origin x");
    assert_does(
        &[RepointsRemote, Writes],
        "remote set-url origin x, remote -v add a b, remote rename a b, config remote.a.pushurl x",
    );
    assert_does(&[RepointsRemote, Writes, Fetches], "clone --depth 1 https://example.com/a.git");
}

#[test]
fn opaque() {
    assert_does(
        &Action::ALL,
        "undo, stage a, -C /x tag v2, <data>, lo<any>, @log, send-pack x, log --help, log --frob,
         log --onel, log <any>, log -<any>, log --<data>, log -p<data>, log --grep <any>,
         log -n<any> --all, log --ext-diff, show --textconv, log --show-signature, log --format=%G?,
         log --format=%h%+GS, log --format=<any>, branch --sort=-signature, tag -v v1,
         for-each-ref --format=%(*signature:grade), show --remerge-diff, log --diff-merges=r,
         diff --submodule=diff, grep -Oless x, grep --open x, cat-file --filters HEAD:a,
         rebase --exec x, rebase -ix x, rebase --ex=x, merge -s mine x, pull --strategy=<any>,
         fetch --upload-pack=x, fetch ext::x, fetch foo://x, fetch <any>, pull -- --upload-pack=x,
         clone -c a=b x, clone --template=t x, clone x .git/hooks, clone /x/.config, bisect run x,
         submodule foreach x, submodule frob, remote <any>, stash <any>, worktree <data>,
         config alias.x y, config core.hooksPath x, config <data> x, config --edit, config @<data>,
         config --unset core.bare, config --rename-section a b, config remote.a.push x,
         config remote.a.url ext::x, config -f .git/hooks/x user.name y, mv a .GIT/hooks/x,
         log --output=.git/config, log --output=../x, log --output=/srv/x, log --output=<any>,
         diff --output=bare/hooks/update, archive -o a/../.git/x HEAD, format-patch -o .git,
         apply --unsafe-paths p, update-ref config HEAD, init --separate-git-dir=x, branch --no x,
         cherry-pick -- --output=x, log @a @b @c @d",
    );
    assert!(judge("log --output=x", Some("/repo/.git/info")).may(Opaque));
    assert!(judge("log --output=x", None).may(Opaque));
}

#[test]
fn reasons_name_the_cause() {
    for (line, action, reason) in [
        ("branch -D x", Writes, "`git branch -D` deletes a branch"),
        ("log --frob", Pushes, "gitsworn does not know the option `--frob` of `git log`"),
        ("diff --output=a", Writes, "`git diff` writes the file `a`"),
    ] {
        assert_eq!(judge(line, Some("/repo")).why(action).as_deref(), Some(reason));
    }
}

#[test]
fn places() {
    for (line, root, cwd, outside) in [
        ("add a/../b /repo/c", "/repo/", Some("/repo"), false),
        ("add ../a", "/repo", Some("/repo/sub/"), false),
        ("add ../a", "/repo", None, true),
        ("add ../a", ".", Some("sub"), false),
        ("add ../a", ".", Some("."), true),
        ("add /repo/a", ".", Some("."), true),
        ("add /repo-other/a", "/repo", Some("/repo"), true),
        ("add /etc/a", "/", Some("/repo"), false),
        ("add -- @<data>", "/repo", None, false),
        ("add ../<data>", "/repo", Some("/repo"), true),
        ("add -- <any>", "/repo", Some("/repo"), true),
        ("commit -m /etc/<any>", "/repo", Some("/repo"), false),
        ("commit -F /etc/a", "/repo", Some("/repo"), true),
        ("config --global user.name x", "/repo", Some("/repo"), true),
        ("diff --no-index a /etc/a", "/repo", Some("/repo"), true),
        ("diff a ../a", "/repo", Some("/repo"), true),
        ("blame --contents /etc/a a", "/repo", Some("/repo"), true),
        ("grep /etc", "/repo", Some("/repo"), false),
        ("grep -e x /etc", "/repo", Some("/repo"), true),
        ("log main..HEAD ..x", "/repo", Some("/repo"), false),
        ("fetch https://example.com/a", "/repo", Some("/repo"), false),
        ("fetch file:///srv/a", "/repo", Some("/repo"), true),
        ("fetch file:///repo/%2e%2e/a", "/repo", Some("/repo"), true),
        ("pull ~/a", "/repo", Some("/repo"), true),
        ("worktree add ../a", "/repo", Some("/repo"), true),
        ("frob", "/repo", Some("/repo"), true),
    ] {
        let reason = judge(line, cwd).place_outside(root, cwd);
        assert_eq!(reason.is_some(), outside, "{line} in {cwd:?} under {root}: {reason:?}");
    }
}
