//! Commands that change the index and the work tree.

use super::revisions::{DIFF, LOGS};
use super::*;
use Action::*;

pub(super) const PATHS_FROM_FILE: &[Options] =
    &[plain("pathspec-from-file=").taking(INPUT), plain("pathspec-file-nul")];

const CHECKING_OUT: &[Options] = &[plain("q|quiet recurse-submodules? progress m|merge conflict=")];

const SWITCHING: &[Options] = &[
    plain("guess overwrite-ignore ignore-other-worktrees"),
    spares("d|detach t|track? orphan="),
    does("f|force", DiscardsWork, "throws away local changes"),
];

const RESTORING: &[Options] = &[
    plain("overlay 2|ours 3|theirs ignore-skip-worktree-bits"),
    does("p|patch", DiscardsWork, "overwrites local changes"),
];

/// What `apply` and `am` both take.
pub(super) const PATCHING: &[Options] = &[
    plain(
        "3|3way q|quiet exclude= include= p= C= whitespace= ignore-space-change ignore-whitespace
         reject allow-empty",
    ),
    plain("directory=").taking(PATH),
];

const STASHES: Command = Command {
    own_options: &[plain(
        "m|message= u|include-untracked k|keep-index S|staged p|patch q|quiet a|all",
    )],
    shared_options: &[PATHS_FROM_FILE],
    effects: &[writes("moves local changes into a stash")],
    ..ON_PATHS
};

const UNSTASHES: Command = Command {
    own_options: &[plain("q|quiet index")],
    effects: &[writes("applies a stash to the work tree")],
    ..USUAL
};

const NARROWS: Command = Command {
    own_options: &[plain("cone sparse-index skip-checks stdin")],
    effects: &[writes("changes which files are checked out")],
    ..USUAL
};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "add",
        // Even a dry run locks the index and runs filters.
        own_options: &[plain(
            "A|all u|update f|force n|dry-run v|verbose i|interactive p|patch e|edit renormalize
             N|intent-to-add ignore-removal refresh ignore-errors ignore-missing sparse chmod=
             warn-embedded-repo",
        )],
        shared_options: &[PATHS_FROM_FILE],
        effects: &[writes("changes the index")],
        ..ON_PATHS
    },
    Command {
        name: "rm",
        own_options: &[
            plain("r cached n|dry-run q|quiet ignore-unmatch sparse"),
            does("f|force", DiscardsWork, "removes files that have local changes"),
        ],
        shared_options: &[PATHS_FROM_FILE],
        effects: &[writes("removes files")],
        ..ON_PATHS
    },
    Command {
        name: "mv",
        own_options: &[
            plain("v|verbose n|dry-run k sparse"),
            does("f|force", DiscardsWork, "overwrites the destination"),
        ],
        // Git moves the file before it notices that the destination is under `.git`.
        operands: &[TREE],
        effects: &[writes("moves files")],
        ..ON_PATHS
    },
    Command {
        name: "checkout",
        own_options: &[
            plain("l"),
            spares("b="),
            does("B=", RewritesHistory, "resets the branch if it exists"),
        ],
        shared_options: &[CHECKING_OUT, SWITCHING, RESTORING, PATHS_FROM_FILE],
        effects: &[
            writes("changes the work tree"),
            unless_spared(0, DiscardsWork, "overwrites local changes if it is given a file"),
        ],
        ..ON_PATHS
    },
    Command {
        name: "switch",
        own_options: &[
            plain("c|create="),
            does("C|force-create=", RewritesHistory, "resets the branch if it exists"),
            does("discard-changes", DiscardsWork, "throws away local changes"),
        ],
        shared_options: &[CHECKING_OUT, SWITCHING],
        effects: &[writes("changes the branch and the work tree")],
        ..USUAL
    },
    Command {
        name: "restore",
        own_options: &[
            plain("s|source= ignore-unmerged"),
            spares("S|staged"),
            does("W|worktree", DiscardsWork, "overwrites local changes"),
        ],
        shared_options: &[CHECKING_OUT, RESTORING, PATHS_FROM_FILE],
        effects: &[
            unless_spared(0, DiscardsWork, "overwrites local changes"),
            writes("changes the index"),
        ],
        ..ON_PATHS
    },
    Command {
        name: "reset",
        own_options: &[
            plain(
                "q|quiet no-refresh refresh mixed soft keep recurse-submodules? p|patch
                 N|intent-to-add",
            ),
            does("hard merge", DiscardsWork, "throws away local changes"),
        ],
        shared_options: &[PATHS_FROM_FILE],
        effects: &[writes("changes the index")],
        rule: Some(crate::grammar::rules::reset),
        ..ON_PATHS
    },
    Command {
        name: "clean",
        own_options: &[
            plain("f|force d x X q|quiet e|exclude="),
            spares("n|dry-run"),
            does("i|interactive", DiscardsWork, "deletes untracked files"),
        ],
        effects: &[unless_spared(0, DiscardsWork, "deletes untracked files")],
        ..ON_PATHS
    },
    Command {
        name: "stash",
        verbs: &[
            Command { name: "stash push", ..STASHES },
            Command { name: "stash save", operands: &[TEXT], shared_options: &[], ..STASHES },
            Command { name: "stash list", takes_dashed_operands: false, ..LOGS },
            Command {
                name: "stash show",
                own_options: &[plain("u|include-untracked only-untracked")],
                shared_options: &[DIFF],
                needs: &[Need::NoDrivers],
                ..LAYERED
            },
            Command { name: "stash pop", ..UNSTASHES },
            Command { name: "stash apply", ..UNSTASHES },
            Command { name: "stash branch", own_options: &[], ..UNSTASHES },
            Command { name: "stash create", effects: &[writes("writes a commit")], ..USUAL },
            Command {
                name: "stash store",
                own_options: &[plain("q|quiet m|message=")],
                effects: &[writes("adds a stash")],
                ..LAYERED
            },
            Command {
                name: "stash drop",
                own_options: &[plain("q|quiet")],
                effects: &[always(DiscardsWork, "deletes a stash")],
                ..USUAL
            },
            Command {
                name: "stash clear",
                effects: &[always(DiscardsWork, "deletes every stash")],
                ..USUAL
            },
        ],
        ..STASHES
    },
    Command {
        name: "apply",
        own_options: &[
            plain(
                "check stat numstat summary index cached apply no-add add binary
                 allow-binary-replacement N|intent-to-add ours theirs union z unidiff-zero
                 allow-overlap v|verbose inaccurate-eof recount",
            ),
            plain("build-fake-ancestor=").taking(OUTPUT),
            does("R|reverse", DiscardsWork, "takes changes out of the work tree"),
            does("unsafe-paths", Opaque, "lets a patch write anywhere"),
        ],
        shared_options: &[PATCHING],
        operands: &[INPUT],
        effects: &[writes("may change files")],
        ..ON_PATHS
    },
    Command {
        name: "update-index",
        own_options: &[plain(
            "q add remove force-remove refresh really-refresh chmod= assume-unchanged
             skip-worktree ignore-missing ignore-submodules unmerged g|again verbose",
        )],
        effects: &[writes("changes the index")],
        syntax: Syntax::Layered,
        ..ON_PATHS
    },
    Command {
        name: "sparse-checkout",
        verbs: &[
            Command { name: "sparse-checkout list", ..USUAL },
            Command { name: "sparse-checkout init", ..NARROWS },
            Command { name: "sparse-checkout set", ..NARROWS },
            Command { name: "sparse-checkout add", ..NARROWS },
            Command { name: "sparse-checkout reapply", ..NARROWS },
            Command { name: "sparse-checkout disable", ..NARROWS },
        ],
        ..NEEDS_VERB
    },
    Command {
        name: "worktree",
        verbs: &[
            Command {
                name: "worktree list",
                own_options: &[plain("porcelain v|verbose expire= z")],
                ..USUAL
            },
            Command {
                name: "worktree add",
                own_options: &[
                    plain(
                        "b= f|force orphan d|detach checkout lock reason= q|quiet track
                         guess-remote",
                    ),
                    does("B=", RewritesHistory, "resets the branch if it exists"),
                ],
                operands: &[TREE, TEXT],
                effects: &[writes("creates a work tree")],
                ..USUAL
            },
            Command {
                name: "worktree remove",
                own_options: &[does("f|force", DiscardsWork, "deletes local changes")],
                operands: &[WORKTREE],
                effects: &[writes("deletes a work tree")],
                ..USUAL
            },
            Command {
                name: "worktree move",
                own_options: &[plain("f|force")],
                operands: &[WORKTREE, TREE],
                effects: &[writes("moves a work tree")],
                ..USUAL
            },
            Command {
                name: "worktree lock",
                own_options: &[plain("reason=")],
                operands: &[WORKTREE],
                effects: &[writes("locks a work tree")],
                ..USUAL
            },
            Command {
                name: "worktree unlock",
                operands: &[WORKTREE],
                effects: &[writes("unlocks a work tree")],
                ..USUAL
            },
            Command {
                name: "worktree prune",
                own_options: &[plain("n|dry-run v|verbose expire=")],
                effects: &[writes("forgets missing work trees")],
                ..USUAL
            },
        ],
        ..NEEDS_VERB
    },
];
