//! Commands that look at history and files.

use super::revisions::{DIFF, LOGS, MERGE_DIFF, WALK, WALKS};
use super::*;
use crate::grammar::rules;

const DIFFS: Command = Command {
    syntax: Syntax::Layered,
    shared_options: &[DIFF, MERGE_DIFF],
    needs: &[Need::NoDrivers],
    ..ON_PATHS
};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "status",
        own_options: &[plain(
            "porcelain? s|short b|branch v|verbose show-stash ahead-behind long z|null
             u|untracked-files? ignored? ignore-submodules? column? no-renames renames
             M|find-renames?",
        )],
        needs: &[Need::NoDrivers],
        ..ON_PATHS
    },
    Command { name: "log", ..LOGS },
    Command { name: "show", ..LOGS },
    Command {
        name: "diff",
        own_options: &[plain("cached staged merge-base no-index oneline 0 1|base 2|ours 3|theirs")],
        needs: &[Need::PlainDiffs, Need::NoDrivers, Need::IndexCopy],
        ..DIFFS
    },
    Command { name: "diff-files", own_options: &[plain("q 0 1|base 2|ours 3|theirs")], ..DIFFS },
    Command { name: "diff-index", own_options: &[plain("cached merge-base")], ..DIFFS },
    Command {
        name: "diff-tree",
        own_options: &[plain("merge-base v")],
        shared_options: &[DIFF, MERGE_DIFF, WALK],
        needs: &[],
        ..DIFFS
    },
    Command {
        name: "range-diff",
        own_options: &[plain("creation-factor= dual-color notes? left-only right-only")],
        shared_options: &[DIFF],
        takes_dashed_operands: false,
        ..DIFFS
    },
    Command {
        name: "rev-list",
        own_options: &[plain(
            "objects objects-edge object-names no-commit-header header timestamp quiet abbrev?
             disk-usage? missing? filter? use-bitmap-index unpacked indexed-objects bisect-all
             bisect-vars in-commit-order color?",
        )],
        ..WALKS
    },
    Command {
        name: "shortlog",
        own_options: &[
            plain("s|summary n|numbered e|email c|committer w?"),
            plain("group=").taking(Role::Format),
        ],
        needs: &[Need::DefaultRevision],
        ..WALKS
    },
    Command {
        name: "blame",
        own_options: &[
            plain(
                "L= p|porcelain line-porcelain incremental b root show-stats progress f|show-name
                 n|show-number c t l s e|show-email w ignore-rev= color-lines color-by-age minimal
                 C? M? abbrev? date= since= after= reverse first-parent encoding= follow",
            ),
            plain("contents= ignore-revs-file= S=").taking(INPUT),
            runs_program("textconv"),
        ],
        // `blame -- FILE REVISION` moves the revision back among the options.
        operands: &[PATH],
        needs: &[Need::PlainDiffs, Need::NoDrivers],
        ..LAYERED
    },
    Command {
        name: "grep",
        own_options: &[
            plain(
                "n|line-number i|ignore-case e= l|files-with-matches cached no-index index untracked
                 exclude-standard recurse-submodules v|invert-match w|word-regexp a|text I
                 r|recursive max-depth= E|extended-regexp G|basic-regexp F|fixed-strings
                 P|perl-regexp column h H full-name name-only L|files-without-match z|null
                 o|only-matching c|count color? break heading C|context= B|before-context=
                 A|after-context= threads= p|show-function W|function-context and or not q|quiet
                 all-match m|max-count=",
            ),
            plain("f=").taking(INPUT),
            runs_program("O|open-files-in-pager? textconv ext-grep"),
        ],
        operands: &[TEXT, PATH],
        rule: Some(rules::grep),
        takes_count: true,
        ..ON_PATHS
    },
    Command {
        name: "rev-parse",
        own_options: &[
            plain(
                "short? abbrev-ref? verify q|quiet show-toplevel git-dir absolute-git-dir
                 git-common-dir git-path= is-inside-work-tree is-inside-git-dir is-bare-repository
                 is-shallow-repository show-prefix show-cdup show-superproject-working-tree
                 show-object-format? show-ref-format path-format? symbolic symbolic-full-name all
                 branches? tags? remotes? glob? exclude? disambiguate? not sq revs-only no-revs
                 flags default= since? after? until? before? local-env-vars",
            ),
            plain("resolve-git-dir=").taking(INPUT),
        ],
        syntax: Syntax::Layered,
        ..ON_PATHS
    },
    Command {
        name: "ls-files",
        own_options: &[
            plain(
                "o|others exclude-standard z t v f c|cached d|deleted i|ignored s|stage k|killed
                 directory eol empty-directory u|unmerged resolve-undo x|exclude= full-name
                 recurse-submodules error-unmatch with-tree= abbrev? debug deduplicate sparse
                 format=",
            ),
            plain("X|exclude-from= exclude-per-directory=").taking(INPUT),
            means("m|modified", Meaning::Needs(&[Need::NoDrivers])),
        ],
        ..ON_PATHS
    },
    Command {
        name: "ls-tree",
        own_options: &[plain(
            "r d t z l|long name-only name-status object-only full-name full-tree format= abbrev?",
        )],
        ..ON_PATHS
    },
    Command {
        name: "cat-file",
        own_options: &[
            plain(
                "p t s e allow-unknown-type use-mailmap mailmap batch? batch-check? batch-command?
                 z Z batch-all-objects buffer follow-symlinks unordered path=",
            ),
            runs_program("textconv filters"),
        ],
        takes_dashed_operands: true,
        ..USUAL
    },
    Command {
        name: "describe",
        own_options: &[
            plain(
                "tags always abbrev? long all contains debug first-parent exact-match candidates=
                 match= exclude=",
            ),
            means("dirty? broken?", Meaning::Needs(&[Need::NoDrivers, Need::IndexCopy])),
        ],
        ..USUAL
    },
    Command {
        name: "merge-base",
        own_options: &[plain("a|all octopus independent is-ancestor fork-point")],
        takes_dashed_operands: true,
        ..USUAL
    },
    Command {
        name: "name-rev",
        own_options: &[plain(
            "name-only tags refs= exclude= all stdin annotate-stdin undefined always peel-tag",
        )],
        ..USUAL
    },
    Command { name: "cherry", own_options: &[plain("v|verbose abbrev?")], ..USUAL },
    Command {
        name: "show-branch",
        own_options: &[plain(
            "a|all r|remotes color? more? list no-name name current sha1-name merge-base
             independent topo-order topics sparse date-order g|reflog?",
        )],
        ..USUAL
    },
    Command {
        name: "check-ignore",
        own_options: &[plain("q|quiet v|verbose stdin z n|non-matching no-index index")],
        ..ON_PATHS
    },
    Command {
        name: "check-attr",
        own_options: &[plain("a|all cached stdin z source=")],
        ..ON_PATHS
    },
    Command {
        name: "check-ref-format",
        own_options: &[plain("branch normalize allow-onelevel refspec-pattern")],
        ..LAYERED
    },
    Command { name: "version", own_options: &[plain("build-options")], ..USUAL },
];
