//! Commands that export history, or look after the object store.

use super::revisions::{DIFF, WALK, WALKS};
use super::*;
use Action::*;

const READS_BUNDLE: Command =
    Command { own_options: &[plain("q|quiet")], operands: &[INPUT, TEXT], ..LAYERED };

pub(super) const COMMANDS: &[Command] = &[
    Command {
        name: "format-patch",
        own_options: &[
            plain(
                "stdout n|numbered N|no-numbered s|signoff cover-letter numbered-files
                 start-number= v|reroll-count= filename-max-length= rfc? cover-from-description=
                 subject-prefix= k|keep-subject zero-commit ignore-if-in-upstream p|no-stat
                 add-header= to= cc= from? in-reply-to= attach? inline? thread? signature= base=
                 q|quiet progress interdiff= range-diff= creation-factor=",
            ),
            plain("o|output-directory=").taking(TREE),
            plain("signature-file= description-file=").taking(INPUT),
        ],
        shared_options: &[WALK, DIFF],
        effects: &[writes("may write patch files")],
        ..WALKS
    },
    Command {
        name: "archive",
        own_options: &[
            plain("format= prefix= add-virtual-file= worktree-attributes v|verbose mtime= l|list"),
            plain("add-file=").taking(INPUT),
            plain("o|output=").taking(OUTPUT),
            runs_program("remote= exec="),
        ],
        operands: &[PATH],
        effects: &[writes("runs filters, and may write a file")],
        takes_count: true,
        ..LAYERED
    },
    Command {
        name: "bundle",
        verbs: &[
            Command {
                name: "bundle create",
                own_options: &[plain("q|quiet progress version=")],
                operands: &[OUTPUT, PATH],
                effects: &[writes("writes a file")],
                takes_dashed_operands: false,
                ..WALKS
            },
            Command { name: "bundle verify", ..READS_BUNDLE },
            Command { name: "bundle list-heads", ..READS_BUNDLE },
        ],
        ..NEEDS_VERB
    },
    Command { name: "count-objects", own_options: &[plain("v|verbose H|human-readable")], ..USUAL },
    Command {
        name: "fsck",
        own_options: &[
            plain(
                "v|verbose unreachable dangling tags root cache reflogs full connectivity-only
                 strict progress name-objects",
            ),
            does("lost-found", Writes, "writes dangling objects to files"),
        ],
        ..USUAL
    },
    Command {
        name: "gc",
        own_options: &[
            plain("auto aggressive q|quiet cruft max-cruft-size= detach force keep-largest-pack"),
            does("prune?", DiscardsWork, "deletes unreachable commits"),
        ],
        effects: &[writes("repacks the repository")],
        ..USUAL
    },
    Command {
        name: "prune",
        own_options: &[plain("n|dry-run v|verbose progress expire=")],
        effects: &[always(DiscardsWork, "deletes unreachable commits")],
        ..USUAL
    },
    Command {
        name: "repack",
        own_options: &[
            plain("a A f F n q|quiet l|local b|write-bitmap-index cruft window= depth= threads="),
            does("d", DiscardsWork, "may delete unreachable commits"),
        ],
        effects: &[writes("repacks the repository")],
        ..LAYERED
    },
    Command {
        name: "pack-refs",
        own_options: &[plain("all prune auto include= exclude=")],
        effects: &[writes("repacks refs")],
        ..USUAL
    },
    Command {
        name: "hash-object",
        own_options: &[plain("t= w stdin stdin-paths no-filters filters literally path=")],
        operands: &[INPUT],
        effects: &[writes("runs filters, and may write an object")],
        ..ON_PATHS
    },
    Command {
        name: "write-tree",
        own_options: &[plain("missing-ok prefix=")],
        effects: &[writes("writes objects")],
        ..USUAL
    },
    Command {
        name: "commit-tree",
        own_options: &[plain("p= m= S|gpg-sign?"), plain("F=").taking(INPUT)],
        effects: &[writes("writes a commit")],
        ..USUAL
    },
    Command {
        name: "merge-tree",
        syntax: Syntax::OptionsFirst,
        own_options: &[plain(
            "write-tree trivial-merge messages z name-only allow-unrelated-histories merge-base=
             X|strategy-option=",
        )],
        effects: &[writes("writes objects")],
        ..USUAL
    },
];
