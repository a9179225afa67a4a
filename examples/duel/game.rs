//! The game's side: state of its own, a hook, a `calc` and a system.

use lockcast::net::{Match, Networked};
use lockcast::{
    AttributeId, Calc, Entity, Error, Game, Hook, Num, Operation, Outbox, Phase, Player, Rules,
    Spawn, System, Systems, Turn, View, World,
};

#[derive(Clone, Debug)]
pub struct Duel {
    systems: Systems<Self>,
    mana: AttributeId,
    /// Who holds the shrine.
    holder: Option<Entity>,
    /// For each player, the ticks for which they have held it.
    pub scores: [i32; 2],
}

impl Duel {
    /// The start of the match, which every peer sets up alike.
    pub fn start(rules: Rules) -> Result<Match<Self>, Box<dyn std::error::Error>> {
        let (mana, duellist) = (rules.attribute("Mana")?, rules.unit("Duellist")?);
        let tribute = System::new("tribute", Self::tribute).after(Phase::Hooks).writes(mana);
        let game = Self { systems: Systems::new([tribute])?, mana, holder: None, scores: [0; 2] };

        let mut world = World::new(rules, 7);
        for player in 0..2 {
            world.spawn_with(Spawn::unit(duellist).player(player).team(player + 1), &game)?;
        }
        Ok(Match::new(world, game))
    }

    fn tribute(&mut self, turn: &mut Turn<'_>) -> Result<(), Error> {
        if let Some(holder) = self.holder
            && let Some(player) = turn.player(holder)
        {
            self.scores[usize::from(player)] += 1;
            turn.modify(holder, self.mana, Operation::Add, 1)?;
        }
        Ok(())
    }

    fn deficit(&self, player: Player) -> i32 {
        self.scores[0].max(self.scores[1]) - self.scores[usize::from(player)]
    }
}

impl Game for Duel {
    fn supplies(&self, calc: &str) -> bool {
        calc == "Deficit"
    }

    fn calc(&self, call: &Calc<'_>, world: &View) -> Num {
        let player = call.situation.source().and_then(|caster| world.player(caster));
        player.map_or(0, |player| self.deficit(player)).into()
    }

    fn hook(&mut self, hook: &Hook<'_>, _: &View, _: &mut Outbox<'_>) -> Result<(), Error> {
        if hook.name == "Claim" {
            self.holder = hook.situation.source();
        }
        Ok(())
    }

    fn systems(&self) -> Systems<Self> {
        self.systems.clone()
    }
}

impl Networked for Duel {
    fn save(&self) -> Vec<u8> {
        let mut bytes = self.holder.map_or(0, Entity::to_bits).to_le_bytes().to_vec();
        bytes.extend(self.scores.iter().flat_map(|score| score.to_le_bytes()));
        bytes
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        let Some((holder, (&[first, second], []))) =
            saved.split_first_chunk().map(|(holder, scores)| (holder, scores.as_chunks()))
        else {
            return Err(Error::Game("these bytes are not a duel".into()));
        };
        self.holder = Entity::from_bits(u64::from_le_bytes(*holder));
        self.scores = [first, second].map(i32::from_le_bytes);
        Ok(())
    }

    fn is_over(&self, world: &View) -> bool {
        world.entities().any(|duellist| !world.is_alive(duellist))
    }
}
