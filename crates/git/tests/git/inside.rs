//! Holding a call to a root, with links and git's own search for a repository.

use crate::sandbox::{sandboxes, words};

const LAYOUTS: &str = r#"
git clone -q . ../other; git clone -q . ../repo-other
git worktree add -q ../linked topic; git worktree add -q --detach own
git submodule -q add "$TOP/other" library
ln -s ../other door; ln -s ../absent dangling; ln -s loop loop; ln -s repo ../alias
mkdir forged; echo "gitdir: $TOP/other/.git" >forged/.git
mkdir borrowed; cp ../linked/.git borrowed/.git
git init -q moved; git -C moved config core.worktree "$TOP/other"
git init -q shared; echo "$TOP/other/.git" >shared/.git/commondir
mkdir tunnel; ln -s "$TOP/other/.git" tunnel/.git
echo "gitdir: $TOP/other/.git" >pointer; git clone -q . ../remote; git clone -q . copy
mkdir patches; ln -s ../../other/a.txt patches/1; ln -s ../other/a.txt top
"#;

#[test]
fn what_lies_outside_is_refused() {
    for sandbox in sandboxes(LAYOUTS) {
        let path = |name| format!("{}/{name}", sandbox.top.display());
        for (root, cwd, line, is_inside) in [
            ("repo", "repo", "status", true),
            ("repo/", "repo/dir", "add ../a.txt", true),
            ("alias", "repo", "push", true),
            ("repo", "alias/dir", "log --output=new.txt", true),
            ("repo", "repo/own", "status", true),
            ("repo", "repo/library", "status", true),
            ("repo", "repo/absent", "status", true),
            ("repo", "repo", "add door", true),
            ("repo", "repo", "worktree remove own", true),
            ("linked", "linked", "commit -m x", true),
            ("repo/library", "repo/library", "status", true),
            ("remote.git", "remote.git", "log", true),
            ("home", "home", "status", true),
            ("repo/dir", "repo/dir", "init", true),
            ("repo/dir", "repo/dir", "clone https://example.com/a.git", true),
            ("repo", "repo", "fetch ./copy", true),
            ("repo", "repo", "format-patch -1", true),
            ("repo", "repo", "fetch ./pointer", false),
            ("remote", "remote", "clone ../remote copy", false),
            ("repo", "repo", "format-patch -1 --numbered-files -o patches", false),
            ("repo", "repo/dir", "stash list --output=top", false),
            ("repo", "repo", "diff --no-index door a.txt", false),
            ("repo", "repo-other", "push", false),
            ("repo", "repo/door", "status", false),
            ("repo/dir", "repo/dir", "status", false),
            ("remote.git/refs", "remote.git/refs", "log", false),
            ("repo", "repo/forged", "status", false),
            ("repo/borrowed", "repo/borrowed", "status", false),
            ("repo", "repo/moved", "status", false),
            ("repo", "repo/shared", "status", false),
            ("repo", "repo/tunnel", "status", false),
            ("repo", "repo", "init forged", false),
            ("repo", "repo", "init door/new", false),
            ("repo", "repo", "clone https://example.com/door.git", false),
            ("repo", "repo", "log --output=dangling", false),
            ("repo", "repo", "commit -F door/a.txt", false),
            ("repo", "repo", "commit -F loop", false),
            ("repo", "repo", "diff --no-index a.txt door/a.txt", false),
            ("repo", "repo", "diff --no-index dir door/", false),
            ("repo", "repo", "diff --no-index a.txt door/../other/a.txt", false),
            ("repo", "repo/dir", "fetch ../other", false),
            ("repo", "repo", "worktree remove linked", false),
            ("repo", "repo", "config --global user.name x", false),
            ("repo", "repo", "frob", false),
        ] {
            let line = words(line);
            let verdict = sandbox.git.check_inside(&path(root), &line[0], &line[1..], &path(cwd));
            assert_eq!(verdict.is_ok(), is_inside, "{line:?} in {cwd} under {root}: {verdict:?}");
        }
    }
}
