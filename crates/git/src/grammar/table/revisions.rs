//! The options that `log`, `diff` and their kin share.

use super::*;

/// Which commits to visit, and how to print them.
pub(super) const WALK: &[Options] = &[
    plain("oneline n= max-count= all graph reverse since= until= author= grep= no-merges"),
    plain("format? pretty?").taking(Role::Format),
    plain(
        "skip= after= before= since-as-filter= max-age= min-age= committer= grep-reflog=
         all-match invert-grep i|regexp-ignore-case basic-regexp E|extended-regexp
         F|fixed-strings P|perl-regexp merges min-parents? max-parents? first-parent
         exclude-first-parent-only not branches? tags? remotes? glob= exclude= exclude-hidden=
         reflog single-worktree ignore-missing bisect stdin cherry-mark cherry-pick left-only
         right-only cherry g|walk-reflogs merge boundary simplify-by-decoration show-pulls
         full-history dense sparse simplify-merges ancestry-path? remove-empty date-order
         author-date-order topo-order no-walk? do-walk abbrev-commit encoding= expand-tabs?
         notes? show-notes? relative-date date= parents children left-right show-linear-break?
         count log-size full-diff root always no-commit-id",
    ),
    runs_program("show-signature alternate-refs"),
];

/// How to compare two trees, and how to print the difference.
pub(super) const DIFF: &[Options] = &[
    plain(
        "stat? name-only name-status p|patch numstat shortstat s|no-patch U|unified? quiet
         exit-code color? diff-filter= u W|function-context raw patch-with-raw patch-with-stat
         X|dirstat? cumulative dirstat-by-file? check summary stat-width= stat-name-width=
         stat-graph-width= stat-count= compact-summary binary full-index ws-error-highlight= z
         abbrev? src-prefix= dst-prefix= line-prefix= no-prefix default-prefix
         inter-hunk-context= output-indicator-new= output-indicator-old=
         output-indicator-context= B|break-rewrites? M|find-renames? D|irreversible-delete
         C|find-copies? find-copies-harder no-renames rename-empty follow l= minimal
         w|ignore-all-space b|ignore-space-change ignore-space-at-eol ignore-cr-at-eol
         ignore-blank-lines I|ignore-matching-lines= indent-heuristic patience histogram
         diff-algorithm= anchored= word-diff? word-diff-regex= color-words? color-moved?
         color-moved-ws= relative? a|text R ignore-submodules? ita-invisible-in-index
         ita-visible-in-index S= G= pickaxe-all pickaxe-regex rotate-to= skip-to= find-object=",
    ),
    plain("O=").taking(INPUT),
    plain("output=").taking(OUTPUT),
    // `diff` would run git in each submodule, under that submodule's own settings.
    plain("submodule?").taking(Role::OneOf(&["short", "log"])),
    runs_program("ext-diff textconv"),
];

/// How to show a merge. Merging again would run merge drivers and write objects.
pub(super) const MERGE_DIFF: &[Options] = &[
    plain("m c cc dd r t combined-all-paths"),
    plain("diff-merges=").taking(Role::OneOf(&[
        "off",
        "none",
        "on",
        "m",
        "first-parent",
        "1",
        "separate",
        "combined",
        "c",
        "dense-combined",
        "cc",
    ])),
    runs_program("remerge-diff"),
];

pub(super) const WALKS: Command =
    Command { syntax: Syntax::Layered, shared_options: &[WALK], takes_count: true, ..ON_PATHS };

pub(super) const LOGS: Command = Command {
    own_options: &[plain(
        "decorate? q source mailmap use-mailmap clear-decorations decorate-refs=
         decorate-refs-exclude= L=",
    )],
    shared_options: &[WALK, DIFF, MERGE_DIFF],
    needs: &[Need::PlainDiffs],
    ..WALKS
};
