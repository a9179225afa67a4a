//! Ordering things that depend on one another, with no recursion, however long their chains.

use alloc::collections::BinaryHeap;
use alloc::format;
use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

/// Nodes in an order that puts each after all that it needs, and otherwise the lowest first.
pub(super) struct Order {
    /// Without the nodes that are in a cycle, or need one that is.
    pub sorted: Vec<usize>,
    /// One cycle for each knot, starting at its lowest node.
    pub cycles: Vec<Vec<usize>>,
}

pub(super) fn order(needs: &[Vec<usize>]) -> Order {
    let mut waiting: Vec<usize> = needs.iter().map(Vec::len).collect();
    let mut needed_by = vec![Vec::new(); needs.len()];
    for (node, needs) in needs.iter().enumerate() {
        needs.iter().for_each(|&need| needed_by[need].push(node));
    }
    let mut ready: BinaryHeap<_> =
        (0..needs.len()).filter(|&node| waiting[node] == 0).map(Reverse).collect();
    let mut sorted = Vec::new();
    while let Some(Reverse(node)) = ready.pop() {
        sorted.push(node);
        for &next in &needed_by[node] {
            waiting[next] -= 1;
            ready.extend((waiting[next] == 0).then_some(Reverse(next)));
        }
    }
    Order { sorted, cycles: cycles(needs, &waiting) }
}

/// Each node that is still waiting needs another such, so following those must come round.
fn cycles(needs: &[Vec<usize>], waiting: &[usize]) -> Vec<Vec<usize>> {
    let mut seen = vec![false; needs.len()];
    let mut cycles = Vec::new();
    for start in (0..needs.len()).filter(|&node| waiting[node] > 0) {
        let (mut trail, mut next) = (Vec::new(), Some(start));
        while let Some(node) = next.filter(|&node| !seen[node]) {
            seen[node] = true;
            trail.push(node);
            next = needs[node].iter().copied().find(|&need| waiting[need] > 0);
        }
        if let Some(first) = trail.iter().position(|&node| Some(node) == next) {
            let mut cycle = trail.split_off(first);
            let lowest = (0..cycle.len()).min_by_key(|&index| cycle[index]).unwrap_or(0);
            cycle.rotate_left(lowest);
            cycles.push(cycle);
        }
    }
    cycles
}

/// "`A` -> `B` -> `A`", with the middle of a long one left out.
pub(super) fn describe<'a>(cycle: &[usize], name: impl Fn(usize) -> &'a str) -> String {
    const MAX_SHOWN: usize = 12;
    let shown = cycle.iter().take(MAX_SHOWN).map(|&node| format!("`{}` -> ", name(node)));
    let gap = if cycle.len() > MAX_SHOWN { "... -> " } else { "" };
    format!("{}{gap}`{}`", shown.collect::<String>(), name(cycle[0]))
}
