//! The answer that the grammar gives.

use super::Need;
use super::place::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Changes a file, in the work tree or in the repository.
    Writes,
    /// Drops changes or commits that may exist nowhere else.
    DiscardsWork,
    /// Moves a ref to a commit that does not descend from its old one.
    RewritesHistory,
    /// Reads from another repository.
    Fetches,
    Pushes,
    /// Changes where the name of a remote leads.
    RepointsRemote,
    /// Runs another program, or is not known. An opaque command may do everything.
    Opaque,
}

impl Action {
    pub const ALL: [Self; 7] = [
        Self::Writes,
        Self::DiscardsWork,
        Self::RewritesHistory,
        Self::Fetches,
        Self::Pushes,
        Self::RepointsRemote,
        Self::Opaque,
    ];

    fn implies(self, other: Self) -> bool {
        self == other || self == Self::Opaque || (other == Self::Writes && self != Self::Fetches)
    }
}

/// What a command may do.
#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    /// The first reason found for each action, in the order found.
    reasons: Vec<(Action, String)>,
    pub(crate) places: Vec<Place>,
    /// What the sealed runner must do about this command.
    pub(crate) needs: Vec<Need>,
    /// The index of the first argument after the verb, if there is a verb.
    pub(crate) after_verb: usize,
    /// The parts of words that steer git, which data must stay out of.
    pub(super) steering: Vec<Steering>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Steering {
    pub word: usize,
    /// How many leading bytes of the word steer, or [`WHOLE_WORD`].
    pub length: usize,
    pub read_as: &'static str,
}

/// Longer than any word, because even empty data must not complete an option or a verb.
pub(super) const WHOLE_WORD: usize = usize::MAX;

impl Behaviour {
    pub fn may(&self, action: Action) -> bool {
        self.reason(action).is_some()
    }

    /// One short clause that says why the command may do `action`.
    pub fn why(&self, action: Action) -> Option<String> {
        self.reason(action).cloned()
    }

    pub fn only_reads(&self) -> bool {
        self.reasons.is_empty()
    }

    /// Why an argument may name a place outside `root`, given that `cwd` is under it.
    ///
    /// Paths are compared by whole segments, and symbolic links are not followed. An opaque
    /// command may reach anywhere.
    pub fn place_outside(&self, root: &str, cwd: Option<&str>) -> Option<String> {
        self.why(Action::Opaque)
            .or_else(|| self.places.iter().find_map(|place| place.why_outside(root, cwd)))
    }

    fn reason(&self, action: Action) -> Option<&String> {
        self.reasons.iter().find(|(found, _)| found.implies(action)).map(|(_, reason)| reason)
    }

    pub(super) fn add(&mut self, action: Action, reason: String) {
        if self.reasons.iter().all(|(found, _)| *found != action) {
            self.reasons.push((action, reason));
        }
    }

    pub(super) fn opaque(&mut self, reason: String) {
        self.add(Action::Opaque, reason);
    }

    pub(super) fn steers(&mut self, word: usize, length: usize, read_as: &'static str) {
        self.steering.push(Steering { word, length, read_as });
    }
}
