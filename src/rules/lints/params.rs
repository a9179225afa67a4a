//! Params that are read where nothing sets them.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Actions, Linter, Observation, inside, owner, path_to};
use crate::def::Formula;
use crate::diagnostic::{Code, Path, Problem, nearest};

/// A search through more definitions than this takes the param to be set.
const MAX_SEARCHED: usize = 256;

/// A definition's section and name.
type Owner<'a> = (&'a str, &'a str);

/// A `let` or `params` table.
struct Setter<'a> {
    path: Path,
    entries: &'a BTreeMap<String, Formula>,
    /// How many steps of `path` lead to what can read them in the same definition, if anything can.
    scope: Option<usize>,
}

/// How params pass from one definition to those that it causes.
#[derive(Default)]
struct Flow<'a> {
    setters: BTreeMap<Owner<'a>, Vec<Setter<'a>>>,
    causes: BTreeMap<Owner<'a>, BTreeSet<Owner<'a>>>,
    all: BTreeSet<&'a str>,
}

impl<'a> Flow<'a> {
    fn set(
        &mut self,
        owner: Owner<'a>,
        path: impl FnOnce() -> Path,
        entries: &'a BTreeMap<String, Formula>,
        is_local: bool,
    ) {
        if !entries.is_empty() {
            let path = path();
            let scope = is_local.then_some(path.0.len() - 1);
            self.all.extend(entries.keys().map(String::as_str));
            self.setters.entry(owner).or_default().push(Setter { path, entries, scope });
        }
    }

    fn link(
        &mut self,
        cause: Owner<'a>,
        section: &'a str,
        names: impl IntoIterator<Item = &'a String>,
    ) {
        for name in names {
            self.causes.entry((section, name)).or_default().insert(cause);
        }
    }

    fn setters_of(&self, owner: Owner<'a>) -> &[Setter<'a>] {
        self.setters.get(&owner).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Linter<'a> {
    pub(super) fn params<'p>(&mut self, actions: &'p Actions<'a>) {
        let (observations, tables) = (self.observations, self.tables);
        let reads = observations.iter().filter_map(|(path, observation)| match observation {
            Observation::Param(name) => Some((path, tables.text((*name).into())?)),
            _ => None,
        });
        let mut flow: Option<Flow<'p>> = None;
        for (path, name) in reads {
            let flow = flow.get_or_insert_with(|| self.flow(actions));
            let setters = flow.setters_of(owner(path));
            let is_in = |setter: &Setter<'_>| path.0.starts_with(&setter.path.0);
            let is_in_scope = |setter: &Setter<'_>| {
                setter.scope.is_some_and(|steps| path.0.starts_with(&setter.path.0[..steps]))
                    && !is_in(setter)
            };
            let mut having = setters.iter().filter(|setter| setter.entries.contains_key(name));
            if having.clone().any(is_in_scope)
                || self.is_supplied(name)
                || self.is_passed(flow, owner(path), name)
            {
                continue;
            }
            let is_own_entry = path.0.last().is_some_and(|last| super::key(Some(last)) == name);
            let problem = if !is_own_entry && having.any(is_in) {
                let message = format!(
                    "the entries of one table cannot see each other, so `param.{name}` is 0 here"
                );
                Problem::new(Code::UnsetParam, message)
                    .help("write its formula out here, or read it in the `let` of a `do`")
            } else {
                let own =
                    setters.iter().flat_map(|setter| setter.entries.keys()).map(String::as_str);
                let others = flow.all.iter().copied().take(MAX_SEARCHED);
                unset(name, nearest(name, own.chain(others).filter(|&other| other != name)))
            };
            self.warn(path.clone(), problem);
        }
    }

    /// Whether anything that can cause `reader` sets the param, or is the game's to call.
    fn is_passed<'p>(&self, flow: &Flow<'p>, reader: Owner<'p>, name: &str) -> bool {
        // These are read in the context of whoever uses them.
        if matches!(reader.0, "damage" | "selectors") {
            return flow.all.contains(name);
        }
        let (mut seen, mut pending) = (BTreeSet::new(), Vec::from([reader]));
        while let Some(next) = pending.pop() {
            for &cause in flow.causes.get(&next).into_iter().flatten() {
                let sets = flow.setters_of(cause).iter().any(|it| it.entries.contains_key(name));
                if sets || self.is_external(cause.1) || seen.len() == MAX_SEARCHED {
                    return true;
                }
                pending.extend(seen.insert(cause).then_some(cause));
            }
        }
        false
    }

    fn flow<'p>(&self, actions: &'p Actions<'a>) -> Flow<'p> {
        let mut flow = Flow::default();
        for (name, ability) in &self.definitions.abilities {
            let own = ("abilities", name.as_str());
            flow.set(own, || path_to("abilities", name, &["let".into()]), &ability.lets, true);
            flow.link(own, "effects", ability.cost_effect.iter().chain(&ability.cooldown_effect));
        }
        for (name, effect) in &self.definitions.effects {
            let own = ("effects", name.as_str());
            flow.set(own, || path_to("effects", name, &["let".into()]), &effect.lets, true);
            flow.link(own, "effects", effect.aura.as_ref().map(|aura| &aura.effect));
        }
        for (name, unit) in &self.definitions.units {
            flow.link(("units", name), "effects", &unit.effects);
        }
        for (path, action) in actions {
            let own = owner(path);
            flow.set(own, || inside(path, "let"), &action.lets, true);
            flow.set(own, || inside(path, "params"), &action.params, false);
            flow.link(own, "effects", &action.apply);
            flow.link(own, "projectiles", &action.launch);
            flow.link(own, "units", &action.spawn);
            flow.link(own, "abilities", action.activate.iter().chain(&action.engage));
        }
        flow
    }
}

fn unset(name: &str, meant: Option<&str>) -> Problem {
    let problem =
        Problem::new(Code::UnsetParam, format!("nothing sets the param `{name}` here, so it is 0"));
    let help = match meant {
        Some(meant) => format!(
            "did you mean `{meant}`? If the game's own code passes it, list it in `game.external`"
        ),
        None => "if the game's own code passes it, list it in `game.external`".into(),
    };
    Problem { suggestion: meant.map(String::from), ..problem.help(help) }
}
