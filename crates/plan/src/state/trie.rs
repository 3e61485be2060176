//! A map from small integers that is free to copy, and quick to merge with its copies.

use std::array::from_fn;
use std::rc::Rc;

const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;
const TOP_SHIFT: u32 = 24;

/// Keys are below 2²⁸. The step limits keep cell and node ids well under that.
#[derive(Clone, Debug)]
pub struct Trie<V>(Link<V>);

type Link<V> = Option<Rc<Level<V>>>;

#[derive(Clone, Debug)]
enum Level<V> {
    Branch([Link<V>; WIDTH]),
    Leaf(Box<[Option<V>; WIDTH]>),
}

fn digit(key: u32, shift: u32) -> usize {
    (key >> shift) as usize % WIDTH
}

impl<V> Default for Trie<V> {
    fn default() -> Self {
        Self(None)
    }
}

impl<V: Clone> Trie<V> {
    pub fn get(&self, key: u32) -> Option<&V> {
        let (mut level, mut shift) = (self.0.as_deref()?, TOP_SHIFT);
        loop {
            match level {
                Level::Leaf(values) => return values[digit(key, 0)].as_ref(),
                Level::Branch(links) => level = links[digit(key, shift)].as_deref()?,
            }
            shift -= BITS;
        }
    }

    /// The place for `key`, no longer shared with any copy.
    pub fn entry(&mut self, key: u32) -> &mut Option<V> {
        assert!(key >> (TOP_SHIFT + BITS) == 0, "the step limits bound every key");
        let (mut link, mut shift) = (&mut self.0, TOP_SHIFT);
        loop {
            let level = link.get_or_insert_with(|| {
                Rc::new(match shift {
                    0 => Level::Leaf(Box::default()),
                    _ => Level::Branch(Default::default()),
                })
            });
            match Rc::make_mut(level) {
                Level::Leaf(values) => return &mut values[digit(key, 0)],
                Level::Branch(links) => link = &mut links[digit(key, shift)],
            }
            shift -= BITS;
        }
    }

    /// Both maps as one. `both` is asked, in order, about each key that they may differ on.
    /// Whatever they share, or only one has, costs nothing however large it is.
    pub fn merge<'a>(
        &'a self,
        other: &'a Self,
        lone: Lone,
        both: &mut impl FnMut(u32, &'a V, &'a V) -> Option<V>,
    ) -> Self {
        Self(merge(&self.0, &other.0, 0, lone, both))
    }
}

/// What a merge does with a key that only one map has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lone {
    Keep,
    Drop,
}

impl Lone {
    fn pick<T: Clone>(self, a: &Option<T>, b: &Option<T>) -> Option<T> {
        a.as_ref().or(b.as_ref()).filter(|_| self == Self::Keep).cloned()
    }
}

fn merge<'a, V: Clone>(
    ours: &'a Link<V>,
    theirs: &'a Link<V>,
    prefix: u32,
    lone: Lone,
    both: &mut impl FnMut(u32, &'a V, &'a V) -> Option<V>,
) -> Link<V> {
    let key = |at: usize| prefix << BITS | at as u32;
    let merged = match (ours.as_deref(), theirs.as_deref()) {
        (Some(a), Some(b)) if std::ptr::eq(a, b) => return ours.clone(),
        (Some(Level::Branch(a)), Some(Level::Branch(b))) => {
            Level::Branch(from_fn(|at| merge(&a[at], &b[at], key(at), lone, both)))
        }
        (Some(Level::Leaf(a)), Some(Level::Leaf(b))) => {
            Level::Leaf(Box::new(from_fn(|at| match (&a[at], &b[at]) {
                (Some(a), Some(b)) => both(key(at), a, b),
                (a, b) => lone.pick(a, b),
            })))
        }
        _ => return lone.pick(ours, theirs),
    };
    Some(Rc::new(merged))
}
