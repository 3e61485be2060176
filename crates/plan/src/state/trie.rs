//! A map from small integers that is free to copy, and quick to compare with its copies.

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

    /// Visits, in order, every key whose value may differ between the two maps.
    pub fn compare<'a>(
        &'a self,
        other: &'a Self,
        visit: &mut impl FnMut(u32, Option<&'a V>, Option<&'a V>),
    ) {
        compare(self.0.as_deref(), other.0.as_deref(), 0, visit);
    }
}

fn compare<'a, V>(
    a: Option<&'a Level<V>>,
    b: Option<&'a Level<V>>,
    prefix: u32,
    visit: &mut impl FnMut(u32, Option<&'a V>, Option<&'a V>),
) {
    if a.map(std::ptr::from_ref) == b.map(std::ptr::from_ref) {
        return;
    }
    for at in 0..WIDTH {
        let key = prefix << BITS | at as u32;
        let open = |level: Option<&'a Level<V>>| match level {
            Some(Level::Branch(links)) => (links[at].as_deref(), None),
            Some(Level::Leaf(values)) => (None, values[at].as_ref()),
            None => (None, None),
        };
        match (open(a), open(b)) {
            ((a, None), (b, None)) => compare(a, b, key, visit),
            ((_, a), (_, b)) => visit(key, a, b),
        }
    }
}
