//! What a proved plan can do, and whether a policy or a person lets it.

mod policy;

use std::collections::BTreeSet;

use gitsworn_git::grammar::Action;
use gitsworn_plan::{Call, Guarantee};

pub use policy::{Decision, Policy};

use crate::natives::git::behaviour_of;

/// One kind of effect that a plan can have.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Reads,
    Writes,
    DiscardsWork,
    RewritesHistory,
    Fetches,
    RepointsRemote,
    Pushes,
    Opaque,
    Other(String),
}

/// What a person is shown before a plan runs.
pub struct Card {
    pub guarantees: Vec<String>,
    /// Each kind of effect that the plan can have.
    pub can: Vec<String>,
    /// Those of them that no guarantee bounds.
    pub unbounded: Vec<String>,
}

impl Kind {
    fn of(call: &Call) -> Vec<Self> {
        let Some(behaviour) = behaviour_of(call) else {
            let name = call.effect.name();
            return vec![if name == "git_push" {
                Self::Pushes
            } else {
                Self::Other(name.to_owned())
            }];
        };
        if behaviour.may(Action::Opaque) {
            return vec![Self::Opaque];
        }
        let actions = [
            (Action::Writes, Self::Writes),
            (Action::DiscardsWork, Self::DiscardsWork),
            (Action::RewritesHistory, Self::RewritesHistory),
            (Action::Fetches, Self::Fetches),
            (Action::RepointsRemote, Self::RepointsRemote),
            (Action::Pushes, Self::Pushes),
        ];
        let kinds = actions.into_iter().filter(|(action, _)| behaviour.may(*action)).map(|it| it.1);
        kinds.chain(behaviour.only_reads().then_some(Self::Reads)).collect()
    }

    fn words(&self) -> String {
        match self {
            Self::Reads => "read a repository".into(),
            Self::Writes => "change a repository, with its hooks".into(),
            Self::DiscardsWork => "discard work".into(),
            Self::RewritesHistory => "rewrite history".into(),
            Self::Fetches => "fetch from a remote".into(),
            Self::RepointsRemote => "add or repoint a remote".into(),
            Self::Pushes => "push".into(),
            Self::Opaque => {
                "run a git command that can do anything, pushes and other programs included".into()
            }
            Self::Other(name) if name == "web_search" => "search the web".into(),
            Self::Other(name) => format!("call {name}"),
        }
    }
}

impl Card {
    pub fn new(guarantees: &[Guarantee], calls: &[Call]) -> Self {
        let (mut can, mut unbounded) =
            (std::collections::BTreeMap::<Kind, BTreeSet<&str>>::new(), BTreeSet::new());
        for call in calls {
            for kind in Kind::of(call) {
                let gap = match kind {
                    Kind::Pushes => push_gap(guarantees).map(|gap| format!("push, to {gap}")),
                    // No bundled contract tells these from other writes.
                    Kind::DiscardsWork | Kind::RewritesHistory | Kind::RepointsRemote => {
                        Some(kind.words())
                    }
                    _ => {
                        (!guarantees.iter().any(|it| it.bounds(&call.effect))).then(|| kind.words())
                    }
                };
                unbounded.extend(gap.map(|gap| (kind.clone(), gap)));
                let subcommand = call.args.first().filter(|_| call.effect.name() == "git");
                let names = subcommand.and_then(|it| it.as_str()).filter(|_| kind != Kind::Opaque);
                can.entry(kind).or_default().extend(names);
            }
        }
        let line = |(kind, names): (Kind, BTreeSet<&str>)| match Vec::from_iter(names).join(", ") {
            names if names.is_empty() => kind.words(),
            names => format!("{} ({names})", kind.words()),
        };
        Self {
            guarantees: guarantees.iter().map(|guarantee| guarantee.sentence.clone()).collect(),
            can: can.into_iter().map(line).collect(),
            unbounded: unbounded.into_iter().map(|it| it.1).collect(),
        }
    }
}

fn may_push(call: &Call) -> bool {
    Kind::of(call).iter().any(|kind| matches!(kind, Kind::Pushes | Kind::Opaque))
}

/// Where these guarantees still let a push go, unless they fix both its remote and its branch.
fn push_gap(guarantees: &[Guarantee]) -> Option<&'static str> {
    let has = |contract: &str| {
        guarantees.iter().any(|it| &*it.layer == "tools.git.trusted" && it.contract == contract)
    };
    match (has("only_push_to_remote"), has("only_push_to_branch")) {
        _ if has("no_push") || has("read_only") => None,
        (true, true) => None,
        (true, false) => Some("any branch"),
        (false, true) => Some("any remote"),
        (false, false) => Some("any remote and any branch"),
    }
}
