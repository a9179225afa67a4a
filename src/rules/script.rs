//! Actions and formulas that the game or a scenario writes, compiled against finished rules.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use super::Rules;
use super::compile::{Compiler, Outside, Use};
use super::tables::Script;
use crate::def::{self, Data, Node, Spelling, decode, encode, read_alone};
use crate::diagnostic::{Code, LoadError, Problem, Report};
use crate::formula::Formula;
use crate::vocabulary::Entity;

// The errors of all these have paths that start at the action or formula, and no location.
impl Rules {
    /// Each name in `entities` becomes a fixed role, and hides a role of that name.
    pub(crate) fn compile_script(
        &self,
        action: &def::Action,
        entities: &[(&str, Entity)],
    ) -> Result<Script, LoadError> {
        let mut entities = entities.to_vec();
        entities.sort_by_key(|&(name, _)| name);
        self.compile_script_among(action, &entities)
    }

    /// The same, for `entities` that are sorted by name already, however many they are.
    pub(crate) fn compile_script_among(
        &self,
        action: &def::Action,
        entities: &[(&str, Entity)],
    ) -> Result<Script, LoadError> {
        let mut as_typed = action.write(Spelling::AsTyped);
        if as_typed.is_deeper_than(Node::MAX_DEPTH) {
            return Err(Node::too_deep().into());
        }
        // Its source is saved with the values, since saved rules have no constants.
        let mut report = Report::default();
        self.0.declarations.constants.put_into(&def::Action::shape(), &mut as_typed, &mut report);
        report.finish(Some(()))?;
        // What is built in code gets the checks and the spelling of what is read, or its source
        // might not load.
        let action: def::Action = read_alone(&as_typed)?;
        let mut compiler = self.outside_compiler(entities, true);
        let root = compiler.action(&action);
        let named = compiler
            .named
            .iter()
            .map(|(name, entity)| (name, entity.to_bits().write(Spelling::Canonical)));
        let mut source = Vec::new();
        encode(&action.write(Spelling::Canonical), &mut source);
        encode(&Node::table(named), &mut source);
        let program = compiler.take_program();
        compiler.report.finish(Some(Script {
            program,
            root,
            source: source.into(),
            fingerprint: self.fingerprint(),
            saturated: !compiler.saturated_constants.is_empty(),
        }))
    }

    /// The script whose `source` this is.
    pub(crate) fn script_from_source(&self, source: &[u8]) -> Result<Script, LoadError> {
        let [action, entities] = decode(source).map_err(|problem| *problem)?;
        let bits: BTreeMap<String, u64> = read_alone(&entities)?;
        let entities =
            bits.iter().filter_map(|(name, &bits)| Some((name.as_str(), Entity::from_bits(bits)?)));
        let script = self.compile_script(&read_alone(&action)?, &entities.collect::<Vec<_>>())?;
        if *script.source != *source {
            return Err(Problem::new(Code::BadBytes, "the bytes of an action are corrupt").into());
        }
        Ok(script)
    }

    /// A formula whose only entities are `entities`, which are sorted by name, and whether a
    /// constant in it saturated.
    pub(crate) fn compile_formula(
        &self,
        text: &str,
        entities: &[(&str, Entity)],
    ) -> Result<(Formula, bool), LoadError> {
        let mut compiler = self.outside_compiler(entities, false);
        let formula = compiler.formula_here(&text.into(), Use::NUMBER);
        compiler.report.finish(Some((formula, !compiler.saturated_constants.is_empty())))
    }

    fn outside_compiler<'a>(
        &'a self,
        entities: &'a [(&'a str, Entity)],
        has_roles: bool,
    ) -> Compiler<'a> {
        Compiler::new(
            &self.0.declarations,
            Some(Outside {
                entities,
                calcs: &self.tables().calcs,
                usage: &self.tables().usage,
                has_roles,
            }),
        )
    }
}
