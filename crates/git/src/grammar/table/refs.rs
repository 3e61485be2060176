//! Commands that list names and settings in one form, and change them in another.

use super::revisions::LOGS;
use super::*;
use crate::grammar::rules;
use Action::*;

/// The options of a listing of refs. A filter turns `branch` and `tag` into listings.
const LISTING: &[Options] = &[
    plain("format= sort=").taking(Role::Format),
    plain("color? omit-empty"),
    spares("merged= no-merged= contains= no-contains= points-at="),
];

const BRANCH_OR_TAG: &[Options] =
    &[spares("l|list with= without="), plain("column? i|ignore-case create-reflog")];

const ERASES_REFLOG: Command = Command {
    own_options: &[plain(
        "n|dry-run rewrite updateref verbose expire= expire-unreachable= stale-fix all
         single-worktree",
    )],
    effects: &[
        always(DiscardsWork, "erases the record of where refs have been"),
        always(RewritesHistory, "rewrites the reflog"),
    ],
    ..USUAL
};

const EDITS_NOTES: Command = Command {
    own_options: &[
        plain(
            "m|message= c|reedit-message= C|reuse-message= allow-empty f|force separator?
             stripspace",
        ),
        plain("F|file=").taking(INPUT),
    ],
    effects: &[writes("changes notes")],
    ..USUAL
};

const CONFIG_OPTIONS: &[Options] = &[
    plain(
        "local worktree z|null name-only includes show-origin show-scope show-names default=
         t|type= bool int bool-or-int bool-or-str path expiry-date fixed-value comment=",
    ),
    plain("f|file=").taking(INPUT),
    means("global system", Meaning::Elsewhere),
    // A blob can be named through the index, and loading the index starts fsmonitor.
    does("blob=", Opaque, "may run another program"),
];

const CONFIG: Command = Command {
    syntax: Syntax::OptionsFirst,
    own_options: &[plain("all regexp value= url= append")],
    shared_options: &[CONFIG_OPTIONS],
    needs: &[Need::RealSettings],
    takes_dashed_operands: true,
    ..USUAL
};

const CHANGES_ANY_SETTING: Command =
    Command { effects: &[always(Opaque, "may change any setting")], ..CONFIG };

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "branch",
        own_options: &[
            plain("a|all r|remotes v|verbose q|quiet t|track? abbrev? recurse-submodules"),
            spares("show-current"),
            does("d|delete", Writes, "deletes a branch"),
            does("D", DiscardsWork, "deletes a branch"),
            does("m|move", Writes, "renames a branch"),
            does("c|copy", Writes, "copies a branch"),
            does("M C f|force", DiscardsWork, "may overwrite or delete an unmerged branch"),
            does(
                "u|set-upstream-to= set-upstream unset-upstream edit-description",
                Writes,
                "changes the settings of a branch",
            ),
        ],
        shared_options: &[BRANCH_OR_TAG, LISTING],
        effects: &[unless_spared(1, Writes, "with a name and no `--list` creates a branch")],
        rule: Some(rules::branch),
        takes_dashed_operands: true,
        ..USUAL
    },
    Command {
        name: "tag",
        own_options: &[
            spares("n?").taking(Role::Count),
            plain("cleanup="),
            does(
                "a|annotate m|message= trailer= e|edit s|sign u|local-user=",
                Writes,
                "creates a tag",
            ),
            does("F|file=", Writes, "creates a tag").taking(INPUT),
            does("d|delete", DiscardsWork, "deletes a tag"),
            does("f|force", RewritesHistory, "moves a tag"),
            runs_program("v|verify"),
        ],
        shared_options: &[BRANCH_OR_TAG, LISTING],
        effects: &[unless_spared(1, Writes, "with a name and no `--list` creates a tag")],
        takes_dashed_operands: true,
        ..USUAL
    },
    Command {
        name: "for-each-ref",
        own_options: &[plain(
            "count= s|shell p|perl python tcl exclude= ignore-case stdin include-root-refs",
        )],
        shared_options: &[LISTING],
        takes_dashed_operands: true,
        ..USUAL
    },
    Command {
        name: "show-ref",
        own_options: &[plain(
            "verify q|quiet tags heads branches exists head d|dereference s|hash? abbrev?
             exclude-existing?",
        )],
        takes_dashed_operands: true,
        ..USUAL
    },
    Command {
        name: "symbolic-ref",
        own_options: &[
            plain("short q|quiet recurse m="),
            does("d|delete", Writes, "deletes a ref"),
        ],
        operands: &[Role::FullRef],
        effects: &[unless_spared(2, Writes, "with two names repoints a ref")],
        ..USUAL
    },
    Command {
        name: "update-ref",
        own_options: &[
            plain("m= no-deref deref z stdin create-reflog"),
            does("d", DiscardsWork, "deletes a ref"),
        ],
        operands: &[Role::FullRef, TEXT],
        effects: &[always(RewritesHistory, "moves a ref to any commit")],
        ..USUAL
    },
    Command {
        name: "reflog",
        verbs: &[
            Command { name: "reflog show", ..LOGS },
            Command { name: "reflog list", ..USUAL },
            Command { name: "reflog exists", ..USUAL },
            Command { name: "reflog expire", ..ERASES_REFLOG },
            Command { name: "reflog delete", ..ERASES_REFLOG },
            Command { name: "reflog drop", ..ERASES_REFLOG },
            Command { name: "reflog write", effects: &[writes("adds to the reflog")], ..USUAL },
        ],
        ..LOGS
    },
    Command {
        name: "notes",
        own_options: &[plain("ref=")],
        operands: &[],
        options_precede_verb: true,
        verbs: &[
            Command { name: "notes list", ..USUAL },
            Command { name: "notes show", ..USUAL },
            Command { name: "notes get-ref", ..USUAL },
            Command { name: "notes add", ..EDITS_NOTES },
            Command { name: "notes append", ..EDITS_NOTES },
            Command { name: "notes edit", ..EDITS_NOTES },
            Command { name: "notes copy", own_options: &[plain("f|force")], ..EDITS_NOTES },
            Command {
                name: "notes remove",
                own_options: &[plain("ignore-missing")],
                ..EDITS_NOTES
            },
            Command {
                name: "notes prune",
                own_options: &[plain("n|dry-run v|verbose")],
                ..EDITS_NOTES
            },
        ],
        ..USUAL
    },
    Command {
        name: "config",
        own_options: &[
            spares("get get-all get-regexp get-urlmatch l|list get-color get-colorbool"),
            plain("add replace-all unset unset-all"),
            does("e|edit rename-section remove-section", Opaque, "may change any setting"),
        ],
        rule: Some(rules::config),
        verbs: &[
            Command { name: "config get", ..CONFIG },
            Command { name: "config list", ..CONFIG },
            Command { name: "config set", rule: Some(rules::config_write), ..CONFIG },
            Command { name: "config unset", rule: Some(rules::config_write), ..CONFIG },
            Command { name: "config edit", ..CHANGES_ANY_SETTING },
            Command { name: "config rename-section", ..CHANGES_ANY_SETTING },
            Command { name: "config remove-section", ..CHANGES_ANY_SETTING },
        ],
        ..CONFIG
    },
];
