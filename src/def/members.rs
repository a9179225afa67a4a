//! Finding the members of lists, for any number of problems in one long list.

use alloc::collections::BTreeMap;

use super::Node;

/// Indexes each list when it is first asked about.
#[derive(Default)]
pub(super) struct Members<'a> {
    /// The address only identifies a list: nothing depends on the order.
    lists: BTreeMap<*const Node, BTreeMap<&'a str, &'a Node>>,
}

impl<'a> Members<'a> {
    /// The first item of `list` that is `text`.
    pub(super) fn find(&mut self, list: &'a Node, text: &str) -> Option<&'a Node> {
        let index = self.lists.entry(list).or_insert_with(|| {
            let mut index = BTreeMap::new();
            for (text, item) in list.items().iter().filter_map(|it| Some((it.as_text()?, it))) {
                index.entry(text).or_insert(item);
            }
            index
        });
        index.get(text).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::def::Value;

    #[test]
    fn a_list_is_indexed_once_and_a_repeat_gives_its_first() {
        let list = Node::from(Value::List(["A", "B", "A"].map(Node::from).into()));
        let mut members = Members::default();
        assert!(core::ptr::eq(members.find(&list, "A").unwrap(), &list.items()[0]));
        assert!(core::ptr::eq(members.find(&list, "B").unwrap(), &list.items()[1]));
        assert!(members.find(&list, "C").is_none());
        assert_eq!(members.lists.len(), 1);
    }
}
