//! A directed graph that keeps only what its root leads to, at a cost that follows what has changed.

use std::hash::Hash;
use std::mem;

use crate::hash::{HashMap, HashSet};

pub(super) struct Graph<N> {
    root: N,
    nodes: HashMap<N, Edges<N>>,
    /// The nodes that have lost a predecessor since the last collection.
    suspects: Vec<N>,
}

struct Edges<N> {
    successors: HashSet<N>,
    predecessors: HashSet<N>,
}

impl<N> Default for Edges<N> {
    fn default() -> Self {
        Self { successors: HashSet::default(), predecessors: HashSet::default() }
    }
}

impl<N: Clone + Eq + Hash> Graph<N> {
    pub(super) fn new(root: N) -> Self {
        Self { root, nodes: HashMap::default(), suspects: Vec::new() }
    }

    pub(super) fn contains(&self, node: &N) -> bool {
        *node == self.root || self.nodes.contains_key(node)
    }

    pub(super) fn predecessors(&self, node: &N) -> impl Iterator<Item = &N> {
        self.nodes.get(node).into_iter().flat_map(|edges| &edges.predecessors)
    }

    /// Replaces the edges that leave `node`, adding the nodes that they lead to.
    pub(super) fn set_successors(&mut self, node: &N, successors: HashSet<N>) {
        let old = self.nodes.get_mut(node).map(|edges| mem::take(&mut edges.successors)).unwrap_or_default();
        self.cut(node, &old);
        for successor in &successors {
            self.nodes.entry(successor.clone()).or_default().predecessors.insert(node.clone());
        }
        self.suspects.extend(old.into_iter().filter(|old| !self.nodes[old].predecessors.contains(node)));
        if !successors.is_empty() {
            self.nodes.entry(node.clone()).or_default().successors = successors;
        }
    }

    /// Adds or removes one edge.
    pub(super) fn set_edge(&mut self, node: &N, successor: N, is_present: bool) {
        let successors = &mut self.nodes.entry(node.clone()).or_default().successors;
        if is_present {
            successors.insert(successor.clone());
            self.nodes.entry(successor).or_default().predecessors.insert(node.clone());
        } else if successors.remove(&successor) {
            if successors.len() * 4 < successors.capacity() {
                successors.shrink_to_fit();
            }
            self.nodes.get_mut(&successor).map(|edges| edges.predecessors.remove(node));
            self.suspects.push(successor);
        }
    }

    fn cut(&mut self, node: &N, successors: &HashSet<N>) {
        for successor in successors {
            self.nodes.get_mut(successor).map(|edges| edges.predecessors.remove(node));
        }
    }

    /// Removes and returns the nodes that the root no longer leads to.
    pub(super) fn collect(&mut self) -> Vec<N> {
        let mut removed = Vec::new();
        while let Some(suspect) = self.suspects.pop() {
            for node in self.unreachable_with(suspect) {
                let Some(edges) = self.nodes.remove(&node) else { continue };
                self.cut(&node, &edges.successors);
                self.suspects.extend(edges.successors);
                removed.push(node);
            }
        }
        if self.nodes.len() * 4 < self.nodes.capacity() {
            self.nodes.shrink_to_fit();
        }
        removed
    }

    /// Searches backwards, so that a cycle does not keep itself. Gives `node` and all that lead to it, unless the root
    /// is among them.
    fn unreachable_with(&self, node: N) -> HashSet<N> {
        // One predecessor at a time, since every member of a long list may lead to the node.
        let (mut seen, mut next, mut remaining) = (HashSet::default(), Some(&node), Vec::new());
        while next.is_some() || remaining.pop().is_some() {
            match next {
                Some(node) if *node == self.root => return HashSet::default(),
                Some(node) if seen.insert(node.clone()) => remaining.push(self.predecessors(node)),
                _ => {}
            }
            next = remaining.last_mut().and_then(Iterator::next);
        }
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collection_keeps_exactly_what_the_root_leads_to() {
        let (mut graph, mut edges, mut seed) = (Graph::new(0), vec![Vec::new(); 12], 1_u64);
        let mut random = |limit: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % limit
        };
        for _ in 0..5_000 {
            let node = Some(random(12)).filter(|node| graph.contains(node)).unwrap_or(0);
            edges[node] = (0..random(3)).map(|_| random(12)).collect();
            graph.set_successors(&node, edges[node].iter().copied().collect());
            for removed in graph.collect() {
                edges[removed].clear();
            }
            let mut reached = vec![0];
            for _ in 0..12 {
                reached =
                    (0..12).filter(|to| *to == 0 || reached.iter().any(|&from| edges[from].contains(to))).collect();
            }
            assert_eq!((0..12).filter(|node| graph.contains(node)).collect::<Vec<_>>(), reached);
        }
    }
}
