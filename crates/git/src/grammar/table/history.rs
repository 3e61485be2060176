//! Commands that make commits, or move through them.

use super::work_tree::{PATCHING, PATHS_FROM_FILE};
use super::*;
use Action::*;

/// Any other strategy names a program, `git-merge-<strategy>`.
const STRATEGY: Role = Role::OneOf(&["ort", "recursive", "resolve", "octopus", "ours", "subtree"]);

/// What `merge` and `pull` both take.
pub(super) const MERGING: &[Options] = &[
    plain(
        "ff ff-only n stat summary log? squash commit cleanup= verify-signatures
         X|strategy-option= allow-unrelated-histories S|gpg-sign? autostash no-verify verify",
    ),
    plain("s|strategy=").taking(STRATEGY),
];

/// The ways to go on from a conflict.
const RESUMING: &[Options] = &[
    plain("continue quit rerere-autoupdate"),
    does("abort skip", DiscardsWork, "throws away the resolution so far"),
];

const PICKING: &[Options] = &[
    plain(
        "n|no-commit commit e|edit s|signoff m|mainline= cleanup= X|strategy-option= S|gpg-sign?",
    ),
    plain("strategy=").taking(STRATEGY),
];

const PICKS: Command = Command {
    shared_options: &[PICKING, RESUMING],
    effects: &[writes("makes commits")],
    ..LAYERED
};

const BISECTS: Command = Command { effects: &[writes("checks out another commit")], ..LAYERED };

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "commit",
        own_options: &[
            plain(
                "m|message= a|all q|quiet v|verbose author= date= c|reedit-message=
                 C|reuse-message= fixup= squash= reset-author trailer= s|signoff e|edit cleanup=
                 status S|gpg-sign? i|include interactive p|patch o|only n|no-verify verify dry-run
                 short branch ahead-behind porcelain long z|null no-post-rewrite post-rewrite
                 u|untracked-files? allow-empty allow-empty-message",
            ),
            plain("F|file= t|template=").taking(INPUT),
            does("amend", RewritesHistory, "replaces the last commit"),
        ],
        shared_options: &[PATHS_FROM_FILE],
        effects: &[writes("makes a commit")],
        ..ON_PATHS
    },
    Command {
        name: "merge",
        own_options: &[
            plain(
                "m|message= e|edit into-name= v|verbose q|quiet progress overwrite-ignore signoff
                 continue quit rerere-autoupdate",
            ),
            plain("F|file=").taking(INPUT),
            does("abort", DiscardsWork, "throws away the resolution so far"),
        ],
        shared_options: &[MERGING],
        effects: &[writes("changes the branch and the work tree")],
        ..USUAL
    },
    Command {
        name: "rebase",
        own_options: &[
            plain(
                "onto= keep-base no-verify verify q|quiet v|verbose n|no-stat stat signoff
                 committer-date-is-author-date reset-author-date ignore-date C= ignore-whitespace
                 whitespace= f|force-rebase no-ff ff edit-todo show-current-patch apply m|merge
                 i|interactive empty= k|keep-empty autosquash update-refs S|gpg-sign? autostash
                 allow-empty-message r|rebase-merges? fork-point X|strategy-option= root
                 reschedule-failed-exec reapply-cherry-picks",
            ),
            plain("s|strategy=").taking(STRATEGY),
            runs_program("x|exec="),
        ],
        shared_options: &[RESUMING],
        effects: &[always(RewritesHistory, "replaces commits")],
        ..USUAL
    },
    Command {
        name: "cherry-pick",
        own_options: &[plain("x ff allow-empty allow-empty-message keep-redundant-commits empty=")],
        ..PICKS
    },
    Command { name: "revert", own_options: &[plain("reference")], ..PICKS },
    Command {
        name: "am",
        own_options: &[plain(
            "i|interactive n|no-verify verify s|signoff u|utf8 k|keep keep-non-patch m|message-id
             keep-cr c|scissors quoted-cr= patch-format= r|resolved show-current-patch? retry
             committer-date-is-author-date ignore-date S|gpg-sign? empty=",
        )],
        shared_options: &[PATCHING, RESUMING],
        operands: &[INPUT],
        effects: &[writes("makes commits")],
        ..USUAL
    },
    Command {
        name: "bisect",
        verbs: &[
            Command {
                name: "bisect start",
                own_options: &[plain(
                    "no-checkout first-parent term-good= term-bad= term-old= term-new=",
                )],
                operands: &[PATH],
                ..BISECTS
            },
            Command { name: "bisect good", ..BISECTS },
            Command { name: "bisect bad", ..BISECTS },
            Command { name: "bisect old", ..BISECTS },
            Command { name: "bisect new", ..BISECTS },
            Command { name: "bisect skip", ..BISECTS },
            Command { name: "bisect next", ..BISECTS },
            Command { name: "bisect reset", ..BISECTS },
            Command { name: "bisect log", ..LAYERED },
            Command {
                name: "bisect run",
                effects: &[always(Opaque, "runs another program")],
                ..LAYERED
            },
        ],
        ..NEEDS_VERB
    },
];
