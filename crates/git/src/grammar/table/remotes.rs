//! Commands that reach, or name, another repository.

use super::history::MERGING;
use super::*;
use crate::grammar::rules;
use Action::*;

const TRANSFER: &[Options] = &[plain("v|verbose q|quiet progress 4|ipv4 6|ipv6")];

/// What `fetch` and `pull` both take.
const FETCHING: &[Options] = &[
    plain(
        "all t|tags p|prune set-upstream a|append recurse-submodules? dry-run k|keep depth=
         shallow-since= shallow-exclude= deepen= unshallow update-shallow o|server-option=
         negotiation-tip= show-forced-updates",
    ),
    plain("refmap=").taking(Role::Refspec),
    does("f|force", RewritesHistory, "may move a local ref to any commit"),
    runs_program("upload-pack="),
];

const FETCH: Effect = always(Fetches, "contacts a remote");
const REPOINT: Effect = always(RepointsRemote, "changes where the name of a remote leads");

/// A template supplies hooks and settings. A git folder elsewhere is one that later calls could
/// write to without naming `.git`.
const NEW_REPOSITORY: &[Options] = &[
    plain("bare ref-format="),
    does("template= separate-git-dir=", Opaque, "lets other files become git's settings"),
];

const SHOWS_SUBMODULES: Command = Command {
    own_options: &[plain("q|quiet cached recursive")],
    operands: &[PATH],
    needs: &[Need::NoDrivers],
    ..LAYERED
};

const CHANGES_SUBMODULES: Command = Command {
    own_options: &[plain("q|quiet recursive")],
    effects: &[writes("changes a submodule")],
    ..SHOWS_SUBMODULES
};

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "fetch",
        own_options: &[
            plain(
                "atomic m|multiple n j|jobs= prefetch porcelain write-fetch-head refetch filter=
                 negotiate-only auto-maintenance auto-gc write-commit-graph stdin",
            ),
            does("P|prune-tags", DiscardsWork, "deletes local tags"),
            does("u|update-head-ok", RewritesHistory, "may move the current branch"),
        ],
        shared_options: &[FETCHING, TRANSFER],
        operands: &[REPOSITORY, Role::Refspec],
        effects: &[FETCH, writes("stores objects and updates refs")],
        rule: Some(rules::fetch),
        ..USUAL
    },
    Command {
        name: "pull",
        own_options: &[
            plain("edit signoff? j|jobs?"),
            does("r|rebase?", RewritesHistory, "replaces local commits"),
        ],
        shared_options: &[MERGING, FETCHING, TRANSFER],
        operands: &[REPOSITORY, Role::Refspec],
        effects: &[FETCH, writes("changes the branch and the work tree")],
        rule: Some(rules::fetch),
        ..USUAL
    },
    Command {
        name: "push",
        own_options: &[
            plain(
                "u|set-upstream all branches tags n|dry-run porcelain force-if-includes
                 recurse-submodules= thin no-verify verify follow-tags signed? atomic
                 o|push-option=",
            ),
            plain("repo=").taking(REPOSITORY),
            does("f|force force-with-lease? mirror", RewritesHistory, "overwrites remote refs"),
            does("d|delete prune", DiscardsWork, "deletes remote refs"),
            runs_program("receive-pack= exec="),
        ],
        shared_options: &[TRANSFER],
        operands: &[REPOSITORY, Role::Refspec],
        effects: &[always(Pushes, "pushes to a target that only `git_push` can pin down")],
        rule: Some(rules::push),
        ..USUAL
    },
    Command {
        name: "ls-remote",
        own_options: &[
            plain("h|heads b|branches t|tags refs q|quiet get-url exit-code symref"),
            plain("o|server-option="),
            plain("sort=").taking(Role::Format),
            runs_program("upload-pack= exec="),
        ],
        syntax: Syntax::OptionsFirst,
        operands: &[REPOSITORY, TEXT],
        effects: &[FETCH],
        takes_dashed_operands: true,
        ..USUAL
    },
    Command {
        name: "clone",
        own_options: &[
            plain(
                "b|branch= depth= single-branch reject-shallow n|no-checkout checkout mirror
                 l|local no-hardlinks hardlinks s|shared recurse-submodules? recursive? j|jobs=
                 dissociate o|origin= shallow-since= shallow-exclude= no-tags tags
                 shallow-submodules server-option= filter= also-filter-submodules
                 remote-submodules sparse",
            ),
            plain("reference= reference-if-able= bundle-uri=").taking(REPOSITORY),
            does("c|config=", Opaque, "may change any setting"),
            runs_program("u|upload-pack="),
        ],
        shared_options: &[NEW_REPOSITORY, TRANSFER],
        operands: &[REPOSITORY, TREE],
        effects: &[
            FETCH,
            writes("creates a repository"),
            always(RepointsRemote, "chooses where the new repository's remote leads"),
        ],
        rule: Some(rules::clone),
        ..USUAL
    },
    Command {
        name: "init",
        own_options: &[plain("q|quiet b|initial-branch= shared? object-format=")],
        shared_options: &[NEW_REPOSITORY],
        operands: &[TREE],
        effects: &[writes("creates a repository")],
        ..USUAL
    },
    Command {
        name: "remote",
        own_options: &[plain("v|verbose")],
        operands: &[],
        options_precede_verb: true,
        verbs: &[
            Command { name: "remote get-url", own_options: &[plain("push all")], ..USUAL },
            Command {
                name: "remote show",
                own_options: &[spares("n")],
                operands: &[REPOSITORY],
                effects: &[unless_spared(1, Fetches, "contacts the remote unless given `-n`")],
                ..USUAL
            },
            Command {
                name: "remote add",
                own_options: &[
                    plain("tags t|track= m|master= mirror?"),
                    does("f|fetch", Fetches, "contacts the remote"),
                ],
                operands: &[TEXT, REPOSITORY],
                effects: &[REPOINT],
                ..USUAL
            },
            Command {
                name: "remote set-url",
                own_options: &[plain("push add delete")],
                operands: &[TEXT, REPOSITORY, TEXT],
                effects: &[REPOINT],
                ..USUAL
            },
            Command {
                name: "remote rename",
                own_options: &[plain("progress")],
                effects: &[REPOINT],
                ..USUAL
            },
            Command { name: "remote remove", effects: &[REPOINT], ..USUAL },
            Command { name: "remote rm", effects: &[REPOINT], ..USUAL },
            Command {
                name: "remote set-head",
                own_options: &[plain("d|delete"), does("a|auto", Fetches, "contacts the remote")],
                operands: &[REPOSITORY, TEXT],
                effects: &[writes("changes a remote's default branch")],
                ..USUAL
            },
            Command {
                name: "remote set-branches",
                own_options: &[plain("add")],
                effects: &[writes("changes which branches are fetched")],
                ..USUAL
            },
            Command {
                name: "remote prune",
                own_options: &[plain("n|dry-run")],
                operands: &[REPOSITORY],
                effects: &[FETCH, writes("deletes remote-tracking branches")],
                ..USUAL
            },
            Command {
                name: "remote update",
                own_options: &[plain("p|prune")],
                effects: &[FETCH, writes("stores objects and updates refs")],
                ..USUAL
            },
        ],
        ..USUAL
    },
    Command {
        name: "submodule",
        own_options: &[plain("q|quiet cached")],
        operands: &[],
        options_precede_verb: true,
        verbs: &[
            Command { name: "submodule status", ..SHOWS_SUBMODULES },
            Command { name: "submodule init", effects: &[REPOINT], ..CHANGES_SUBMODULES },
            Command { name: "submodule absorbgitdirs", ..CHANGES_SUBMODULES },
            Command { name: "submodule sync", effects: &[REPOINT], ..CHANGES_SUBMODULES },
            Command {
                name: "submodule set-url",
                operands: &[PATH, REPOSITORY],
                effects: &[REPOINT],
                ..CHANGES_SUBMODULES
            },
            Command {
                name: "submodule set-branch",
                own_options: &[plain("q|quiet b|branch= d|default")],
                ..CHANGES_SUBMODULES
            },
            Command {
                name: "submodule deinit",
                own_options: &[
                    plain("q|quiet all"),
                    does("f|force", DiscardsWork, "deletes local changes"),
                ],
                ..CHANGES_SUBMODULES
            },
            Command {
                name: "submodule add",
                own_options: &[plain("q|quiet b|branch= f|force name= depth= progress")],
                operands: &[REPOSITORY, TREE],
                effects: &[FETCH, REPOINT],
                rule: Some(rules::clone),
                ..CHANGES_SUBMODULES
            },
            Command {
                name: "submodule update",
                own_options: &[
                    plain(
                        "recursive remote q|quiet progress N|no-fetch checkout m|merge depth=
                         j|jobs= single-branch recommend-shallow filter=",
                    ),
                    does("i|init", RepointsRemote, "adds the remotes that `.gitmodules` names"),
                    does("f|force", DiscardsWork, "throws away local changes"),
                    does("r|rebase", RewritesHistory, "replaces local commits"),
                ],
                effects: &[FETCH, writes("checks out submodules")],
                ..CHANGES_SUBMODULES
            },
            Command {
                name: "submodule foreach",
                effects: &[always(Opaque, "runs another program")],
                ..CHANGES_SUBMODULES
            },
        ],
        ..SHOWS_SUBMODULES
    },
];
