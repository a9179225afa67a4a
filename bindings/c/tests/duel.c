#include "check.h"

static bool is_named(LockcastName name, const char *text) {
  LockcastName expected;
  OK(lockcast_name_new(text, &expected));
  return name.bits == expected.bits;
}

static bool supplies(void *user, LockcastName name) {
  (void)user;
  return is_named(name, "Wind");
}

static LockcastNum calc(void *user, const LockcastCalc *call, const LockcastWorld *world) {
  (void)user, (void)world;
  CHECK(call->argument_count == 1);
  return lockcast_num_add(call->arguments[0], lockcast_num_ratio(1, 2));
}

static bool hook(void *user, const LockcastHook *raised, const LockcastWorld *world,
                 LockcastOutbox *outbox) {
  Archery *archery = (Archery *)user;
  bool is_alive = false;
  CHECK(is_named(raised->name, "Loose"));
  OK(lockcast_world_is_alive(world, raised->situation.source, &is_alive));
  CHECK(is_alive);

  ZEROED(LockcastAction, damage);
  damage.kind = LOCKCAST_ACTION_KIND_DAMAGE;
  damage.amount = raised->amount;
  damage.to = raised->recipient;
  OK(lockcast_outbox_submit_action(outbox, &damage));
  if (archery->misused) {
    FAILS(BUSY, "in use", lockcast_world_step(archery->misused));
    GIVES(BUSY, lockcast_world_free(archery->misused));
    FAILS(BORROWED, "outbox", lockcast_world_submit_action((LockcastWorld *)world, &damage));
    GIVES(BORROWED, lockcast_world_free((LockcastWorld *)world));
    return false;
  }
  archery->shots++;
  return true;
}

static void save(void *user, LockcastWriter *writer) {
  uint8_t shots = (uint8_t)((Archery *)user)->shots;
  OK(lockcast_writer_write(writer, &shots, 1));
}

static bool load_saved(void *user, const uint8_t *bytes, size_t count) {
  if (count == 1) {
    ((Archery *)user)->shots = bytes[0];
  }
  return count == 1;
}

LockcastGame duel_game(Archery *archery) {
  ZEROED(LockcastGame, game);
  game.user = archery;
  game.supplies = supplies;
  game.calc = calc;
  game.hook = hook;
  game.save = save;
  game.load_saved = load_saved;
  return game;
}

void duel_start(Duel *duel) {
  memset(duel, 0, sizeof *duel);
  OK(lockcast_rules_load(RULES_PATH, &duel->rules));
  OK(lockcast_rules_life(duel->rules, &duel->health));
  OK(lockcast_rules_ability(duel->rules, "Fireball", &duel->fireball));
  OK(lockcast_rules_ability(duel->rules, "Shoot", &duel->shoot));
  LockcastGame game = duel_game(&duel->game);
  OK(lockcast_world_new(duel->rules, 7, &game, &duel->world));

  ZEROED(LockcastSpawn, spawn);
  OK(lockcast_rules_unit(duel->rules, "Mage", &spawn.unit));
  spawn.has_player = spawn.has_position = true;
  spawn.team = 1;
  OK(lockcast_world_spawn(duel->world, &spawn, &duel->hero));
  spawn.team = 2;
  spawn.player = 1;
  spawn.position = lockcast_point_from_ints(10, 0);
  OK(lockcast_world_spawn(duel->world, &spawn, &duel->rival));
}

void duel_end(Duel *duel) {
  lockcast_rules_free(duel->rules);
  OK(lockcast_world_free(duel->world));
}

LockcastOrder activate(LockcastEntity unit, LockcastAbilityId ability, LockcastEntity target) {
  ZEROED(LockcastOrder, order);
  order.kind = LOCKCAST_ORDER_KIND_ACTIVATE;
  order.unit = unit;
  order.ability = ability;
  order.target = target;
  return order;
}

double health_of(const LockcastWorld *world, const Duel *duel, LockcastEntity entity) {
  LockcastNum health;
  OK(lockcast_world_current(world, entity, duel->health, &health));
  return lockcast_num_to_double(health);
}

uint64_t checksum_of(const LockcastWorld *world) {
  uint64_t checksum;
  OK(lockcast_world_checksum(world, &checksum));
  return checksum;
}
