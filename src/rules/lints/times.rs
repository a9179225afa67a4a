//! Times that lack a unit, periods that never land, and times that rounding lengthens.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Actions, Linter, path_to};
use crate::diagnostic::{Code, Path, PathSegment, Problem};
use crate::formula::{Cell, Formula};
use crate::num::Num;
use crate::rules::tables::{Duration, InterceptKind};

impl<'a> Linter<'a> {
    /// A bare number in a column of times counts as ticks, which is seldom meant.
    pub(super) fn mixed_columns(&mut self) {
        for (name, sheet) in &self.definitions.sheets {
            for (column, texts) in &sheet.columns {
                let cells: Vec<Cell> = texts
                    .iter()
                    .map(|it| Cell::new(it.as_str(), 1, false).unwrap_or(Cell::ZERO))
                    .collect();
                let bare =
                    cells.iter().position(|cell| !cell.is_time && cell.settled() != Num::ZERO);
                if let Some(index) = bare.filter(|_| cells.iter().any(|cell| cell.is_time)) {
                    let path =
                        path_to("sheets", name, &["columns".into(), column.into(), index.into()]);
                    self.warn(path, Problem::mixed_units(texts[index].as_str()));
                }
            }
        }
    }

    pub(super) fn long_periods(&mut self, actions: &Actions<'a>) {
        let (tables, definitions) = (self.tables, self.definitions);
        let all = || actions.iter().map(|(_, action)| action);
        let given_another = all().filter(|it| it.duration.is_some()).flat_map(|it| &it.apply);
        let lengthened: BTreeSet<&String> =
            given_another.chain(all().flat_map(|it| &it.modify_duration)).collect();
        let by_name = definitions
            .effects
            .values()
            .flat_map(|it| &it.intercepts)
            .chain(&definitions.game.intercepts);
        let by_name = by_name.filter(|it| {
            matches!(it.on, InterceptKind::Apply | InterceptKind::DealApply) && it.amount.is_some()
        });
        let lengthened: BTreeSet<&String> =
            lengthened.into_iter().chain(by_name.flat_map(|it| &it.name)).collect();
        for ((_, effect), (name, written)) in tables.effects.iter().zip(&definitions.effects) {
            // A refresh does not restart the period, so one that stacks lands if it is kept up.
            let may_land =
                written.partial || effect.stacking.is_some() || lengthened.contains(name);
            if let (Duration::Timed(duration), Some(period), false) =
                (&effect.duration, &effect.period, may_land)
            {
                self.long_period(duration, &period.ticks, || {
                    path_to("effects", name, &["period".into()])
                });
            }
        }
        for ((_, ability), name) in tables.abilities.iter().zip(definitions.abilities.keys()) {
            if let Some((duration, period)) =
                ability.channel.as_ref().and_then(|it| it.duration.as_ref().zip(it.period.as_ref()))
            {
                self.long_period(duration, period, || {
                    path_to("abilities", name, &["channel".into(), "period".into()])
                });
            }
        }
    }

    fn long_period(&mut self, duration: &Formula, period: &Formula, path: impl FnOnce() -> Path) {
        let is_exact = self.tables.edition.fractional_times;
        let length = |time: &Formula| {
            time.constant()
                .map(|it| if is_exact { it.settled() } else { Num::from_count(it.ticks()) })
        };
        if let Some((duration, period)) =
            length(duration).zip(length(period)).filter(|(duration, period)| period > duration)
        {
            let message = format!(
                "the period, {period} ticks, is longer than the duration, {duration}, so it never comes round"
            );
            self.warn(path(), Problem::new(Code::LongPeriod, message));
        }
    }

    pub(super) fn rounded_times(&mut self) {
        let (tables, definitions) = (self.tables, self.definitions);
        if tables.edition.fractional_times {
            return;
        }
        for ((_, ability), name) in tables.abilities.iter().zip(definitions.abilities.keys()) {
            let path = |keys: &[PathSegment]| path_to("abilities", name, keys);
            self.rounded(ability.cooldown.as_ref(), || path(&["cooldown".into()]));
            self.rounded(ability.channel.as_ref().and_then(|it| it.period.as_ref()), || {
                path(&["channel".into(), "period".into()])
            });
            for (key, time) in &ability.shared_cooldowns {
                let key = || PathSegment::key(tables.text((*key).into()).unwrap_or_default());
                self.rounded(Some(time), || path(&["shared_cooldowns".into(), key()]));
            }
        }
        for ((_, effect), name) in tables.effects.iter().zip(definitions.effects.keys()) {
            self.rounded(effect.period.as_ref().map(|it| &it.ticks), || {
                path_to("effects", name, &["period".into()])
            });
        }
    }

    fn rounded(&mut self, time: Option<&Formula>, path: impl FnOnce() -> Path) {
        let Some(exact) =
            time.and_then(Formula::constant).map(Num::settled).filter(|&it| it > Num::ZERO)
        else {
            return;
        };
        let whole = Num::from_count(exact.ticks());
        // Rounding adds more than 2%.
        if ((whole - exact) * 50.into()).settled() > exact.min(100.into()) {
            let percent = ((whole - exact) * 100.into() / exact).round();
            let message = format!("{exact} ticks round up to {whole}, which is {percent}% longer");
            let help =
                "write a whole number of ticks, or use `edition = 2`, which keeps the fraction";
            self.warn(path(), Problem::new(Code::RoundedTime, message).help(help));
        }
    }
}
