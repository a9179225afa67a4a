//! Bytes into rows. This checks only what storing a row needs: the audit checks the rest.

use alloc::format;
use alloc::vec::Vec;

use super::captures::{self, Captures};
use super::report::{Findings, Remedy, impossible};
use super::{SnapshotError, label};
use crate::codec::{Field, Reader};
use crate::num::Num;
use crate::rules::{Rules, VALUE_LIMIT};
use crate::state::rows::Instance;
use crate::state::{Inbox, Indexed, Row, RowVisitor, State, Store, Value, kind};
use crate::vocabulary::{AttributeId, Id};

type Read<T = ()> = Result<T, SnapshotError>;

/// A state that has yet to be audited, and whose `current` values are not yet there.
pub(super) struct Draft {
    pub state: State,
    pub legend: Vec<Captures>,
    /// Whether the snapshot has a base for each attribute of the rules.
    pub has_attribute: Vec<bool>,
}

pub(super) fn rows(rules: &Rules, bytes: &[u8], findings: &mut Findings) -> Read<Draft> {
    let mut input = Reader::new(rules, bytes);
    input.follows_renames = findings.migrating;
    let has_attribute = alloc::vec![false; rules.attributes().len()];
    let draft = Draft { state: State::new(rules.clone(), 0), legend: Vec::new(), has_attribute };
    let next = input.number()?;
    let mut sections = Sections { input, next, draft, findings, occupied: Vec::new(), fault: None };
    sections.section(kind::CLOCK, Sections::clock)?;
    sections.section(kind::INBOX, Sections::inbox)?;
    sections.section(kind::VALUE, Sections::values)?;
    sections.section(kind::INSTANCE, Sections::instances)?;
    sections.section(captures::KIND, Sections::legend)?;
    State::each_kind(&mut sections);
    sections.finish()
}

struct Sections<'a> {
    input: Reader<'a>,
    /// The kind of the section that is next, or 0 at the end.
    next: u64,
    draft: Draft,
    findings: &'a mut Findings,
    /// Which indices have values, and so may own rows.
    occupied: Vec<bool>,
    fault: Option<SnapshotError>,
}

impl Sections<'_> {
    fn section(&mut self, kind: u64, read: fn(&mut Self) -> Read) -> Read {
        if self.next == kind {
            read(self)?;
            self.next = self.input.number()?;
            if (1..=kind).contains(&self.next) {
                return Err(SnapshotError::corrupt("its sections are out of order"));
            }
        }
        Ok(())
    }

    fn finish(self) -> Read<Draft> {
        self.fault.map_or(Ok(()), Err)?;
        if self.next != 0 {
            return Err(SnapshotError::Newer(format!("it has rows of kind {}", self.next)));
        }
        self.input.finish()?;
        let state = &self.draft.state;
        match (0..)
            .zip(self.occupied)
            .find(|&(at, occupied)| occupied && state.entity_at(at).is_none())
        {
            Some((index, _)) => Err(impossible(Some(index), "attributes", NO_OWNER)),
            None => Ok(self.draft),
        }
    }

    /// Whether what was just read can be used, though the rules may lack some names in it.
    fn is_known(&mut self, owner: Option<u32>, noun: &str) -> Read<bool> {
        let (unknown, dropped_names) =
            (self.input.take_unknown(), core::mem::take(&mut self.input.dropped_names));
        let (remedy, names) = match unknown {
            Some(name) => (Remedy::Drop, alloc::vec![name]),
            None => (Remedy::Repair, dropped_names),
        };
        for name in names {
            self.findings.note(remedy, owner, noun, &format!("the rules have no {name}"))?;
        }
        Ok(remedy == Remedy::Repair)
    }

    fn check_owner(&self, owner: Option<u32>, noun: &str) -> Read {
        let exists = owner.is_none_or(|index| self.occupied.get(index as usize) == Some(&true));
        if exists { Ok(()) } else { Err(impossible(owner, noun, NO_OWNER)) }
    }

    fn list<T: Field>(&mut self, noun: &str) -> Read<Vec<Option<T>>> {
        let items = (0..self.input.length()?).map(|_| {
            let item = T::read(&mut self.input)?;
            Ok(self.is_known(None, noun)?.then_some(item))
        });
        items.collect()
    }

    fn known_items<T: Field>(&mut self, noun: &str) -> Read<Vec<T>> {
        Ok(self.list(noun)?.into_iter().flatten().collect())
    }

    fn clock(&mut self) -> Read {
        self.draft.state.clock = Field::read(&mut self.input)?;
        Ok(())
    }

    fn inbox(&mut self) -> Read {
        self.draft.state.inbox = Inbox {
            from_actions: self.known_items(label::ACTION_ORDER)?,
            from_host: self.known_items(label::COMMAND)?,
            from_players: self.known_items(label::PLAYER_ORDER)?,
        };
        Ok(())
    }

    fn values(&mut self) -> Read {
        let indices = u32::try_from(self.input.length()?).unwrap_or(u32::MAX);
        if indices > self.input.rules.storable_entities() {
            return Err(impossible(None, &format!("{indices} entities"), VALUE_LIMIT));
        }
        let mut attributes = self.list::<AttributeId>("attribute")?;
        for listed in &mut attributes {
            let has_attribute = &mut self.draft.has_attribute;
            let repeat =
                listed.take_if(|it| core::mem::replace(&mut has_attribute[it.index()], true));
            match repeat.map(|it| label::attribute(it, self.input.rules.tables())) {
                Some(what) if self.input.has_renamed => {
                    self.findings.note(Remedy::Drop, None, &what, MERGED)?
                }
                Some(_) => return Err(impossible(None, "attributes", "one is listed twice")),
                None => {}
            }
        }
        // This comes before the table grows, since what is not listed takes room but no bytes.
        let rules = self.input.rules.tables();
        for (attribute, _) in rules.attributes.iter() {
            if !self.draft.has_attribute[attribute.index()] {
                let what = label::attribute(attribute, rules);
                self.findings.note(Remedy::Repair, None, &what, "no entity has a value for it")?;
            }
        }
        for index in 0..indices {
            self.occupied.push(bool::read(&mut self.input)?);
            for &attribute in &attributes {
                let base = Num::read(&mut self.input)?;
                if let Some(attribute) = attribute.filter(|_| base != Num::ZERO) {
                    self.check_owner(Some(index), "attributes")?;
                    self.draft.state.set_value(index, attribute, Value { base, current: base });
                }
            }
        }
        Ok(())
    }

    fn instances(&mut self) -> Read {
        let mut last = None;
        for _ in 0..self.input.length()? {
            let instance = Instance::read(&mut self.input)?;
            let (owner, key) = (Some(instance.carrier), Some((instance.carrier, instance.serial)));
            self.check_owner(owner, "effect")?;
            if core::mem::replace(&mut last, key) >= key {
                return Err(impossible(owner, "effect", OUT_OF_ORDER));
            }
            if self.is_known(owner, "effect")? {
                self.draft.state.insert_instance(instance);
            }
        }
        Ok(())
    }

    fn legend(&mut self) -> Read {
        for _ in 0..self.input.length()? {
            let entry = Field::read(&mut self.input)?;
            // The instances of an unknown effect have been reported.
            self.draft.legend.extend(self.input.take_unknown().is_none().then_some(entry));
        }
        self.draft.legend.sort_by_key(|captures| captures.effect);
        Ok(())
    }

    fn table<T: Row + Indexed>(&mut self) -> Read {
        let mut last = None;
        for _ in 0..self.input.length()? {
            let (key, row) = <(T::Key, T)>::read(&mut self.input)?;
            let owner = T::Store::owner(key);
            self.check_owner(owner, T::NOUN)?;
            if !self.is_known(owner, T::NOUN)? {
                continue;
            }
            if self.input.has_renamed && self.draft.state.get::<T>(key).is_some() {
                self.findings.note(Remedy::Drop, owner, T::NOUN, MERGED)?;
                continue;
            }
            if last.replace(key) >= Some(key) && !self.input.has_renamed {
                // Other rules may sort the same names otherwise, but never repeat one.
                let remedy =
                    self.draft.state.get::<T>(key).map_or(Remedy::Repair, |_| Remedy::None);
                self.findings.note(remedy, owner, T::NOUN, OUT_OF_ORDER)?;
            }
            self.draft.state.put(key, row);
        }
        Ok(())
    }
}

impl<T: Row + Indexed> RowVisitor<T> for Sections<'_> {
    fn visit(&mut self) {
        if self.fault.is_none() {
            self.fault = self.section(T::KIND, Self::table::<T>).err();
        }
    }
}

const NO_OWNER: &str = "its owner does not exist";
const OUT_OF_ORDER: &str = "it is repeated or out of order";
const MERGED: &str = "`was` gives it the name of another, which is kept";
