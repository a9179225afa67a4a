// One world of the small rules: hooks, reads, tooltips, presentation and replays.
#include "check.h"

static void runs_a_hook_and_a_calc(void) {
  Duel duel;
  duel_start(&duel);
  LockcastParam extra;
  OK(lockcast_name_new("Extra", &extra.name));
  OK(lockcast_num_parse("0.25", &extra.value));
  LockcastOrder order = activate(duel.hero, duel.shoot, duel.rival);
  order.params = &extra;
  order.param_count = 1;
  OK(lockcast_world_submit_order(duel.world, &order));
  OK(lockcast_world_step(duel.world));
  CHECK(duel.game.shots == 1 && health_of(duel.world, &duel, duel.rival) == 100);
  OK(lockcast_world_step(duel.world));
  CHECK(health_of(duel.world, &duel, duel.rival) == 89.25);
  duel_end(&duel);
}

static void reads_what_a_cast_did(void) {
  Duel duel;
  duel_start(&duel);
  LockcastOrder order = activate(duel.hero, duel.fireball, duel.rival);
  LockcastVerdict verdict;
  OK(lockcast_world_preview(duel.world, &order, &verdict));
  CHECK(verdict.decision == LOCKCAST_DECISION_STARTS);
  OK(lockcast_world_submit_order(duel.world, &order));
  OK(lockcast_world_step(duel.world));

  LockcastAbilityLevel last;
  OK(lockcast_world_last_released(duel.world, duel.hero, &last));
  CHECK(memcmp(&last.ability, &duel.fireball, sizeof last.ability) == 0);
  CHECK(lockcast_num_to_int(last.level) == 1);
  GIVES(ABSENT, lockcast_world_last_released(duel.world, duel.rival, &last));

  char text[64];
  size_t count, cost_count;
  LockcastEvent events[32];
  OK(lockcast_world_events(duel.world, events, COUNT(events), &count));
  CHECK(count > 0 && events[0].kind == LOCKCAST_EVENT_KIND_ACTIVATED);
  OK(lockcast_rules_name(duel.rules, events[0].name, text, sizeof text, NULL));
  CHECK(strcmp(text, "Fireball") == 0);
  OK(lockcast_rules_meta_text(duel.rules, events[0].name, "icon", text, sizeof text, NULL));
  CHECK(strcmp(text, "fire.png") == 0);

  LockcastNum healths[2];
  LockcastEntityStatus statuses[2];
  OK(lockcast_world_currents(duel.world, duel.health, healths, 2, &count));
  OK(lockcast_world_statuses(duel.world, statuses, 2, &count));
  CHECK(lockcast_num_to_int(healths[0]) == 100 && lockcast_num_to_int(healths[1]) == 80);
  CHECK(statuses[1].team == 2 && lockcast_num_to_int(statuses[1].position.x) == 10);

  LockcastAbilityStatus slots[4];
  LockcastAttributeValue costs[4];
  OK(lockcast_world_action_bar(duel.world, duel.hero, slots, 4, &count, costs, 4, &cost_count));
  const LockcastAbilityStatus *slot = &slots[1];
  CHECK(slot->ability.bits == duel.fireball.bits && slot->cooldown.total_ticks == 30);
  CHECK(slot->cost_count == 1 && lockcast_num_to_int(costs[slot->first_cost].value) == 30);
  CHECK(lockcast_reasons_contains(slot->verdict.reasons, LOCKCAST_REASON_INSUFFICIENT));
  OK(lockcast_rules_message(duel.rules, slot->verdict.reasons, slot->verdict.lacking, text,
                            sizeof text, NULL));
  CHECK(strcmp(text, "Not ready yet") == 0);

  LockcastCastStatus cast;
  GIVES(ABSENT, lockcast_world_cast(duel.world, duel.hero, &cast));
  duel_end(&duel);
}

static void describes_the_next_level(void) {
  Duel duel;
  duel_start(&duel);
  LockcastDescription *description;
  LockcastDescriptionContents contents;
  ZEROED(LockcastLevel, level);
  level.kind = LOCKCAST_LEVEL_KIND_NEXT;
  OK(lockcast_world_describe(duel.world, duel.hero, duel.fireball, level, duel.rival,
                             &description));
  duel_end(&duel);
  OK(lockcast_description_contents(description, &contents));
  CHECK(strcmp(contents.text, "Deals 40 damage.") == 0);
  CHECK(strcmp(contents.title, "Feuerkugel \xe2\x98\x84") == 0);
  lockcast_description_free(description);
}

static void cancels_a_mispredicted_cue(void) {
  Duel duel;
  duel_start(&duel);
  LockcastCueFeed *feed;
  LockcastCueChange change;
  LockcastCheckpoint before;
  size_t count;
  OK(lockcast_cue_feed_new(&feed));
  OK(lockcast_world_checkpoint(duel.world, &before));
  LockcastOrder order = activate(duel.hero, duel.fireball, duel.rival);
  OK(lockcast_world_submit_order(duel.world, &order));
  OK(lockcast_world_step(duel.world));
  OK(lockcast_cue_feed_record(feed, duel.world));
  OK(lockcast_cue_feed_update(feed, 16000));
  GIVES(SHORT_BUFFER, lockcast_cue_feed_drain(feed, NULL, 0, &count));
  OK(lockcast_cue_feed_drain(feed, &change, 1, &count));
  CHECK(count == 1 && change.step == LOCKCAST_CUE_STEP_STARTED);

  OK(lockcast_world_restore(duel.world, before));
  for (int tick = 0; tick < 4; tick++) {
    OK(lockcast_world_step(duel.world));
    OK(lockcast_cue_feed_record(feed, duel.world));
  }
  OK(lockcast_cue_feed_update(feed, 16000));
  OK(lockcast_cue_feed_drain(feed, &change, 1, &count));
  CHECK(count == 1 && change.has_ending && change.ending == LOCKCAST_ENDING_CANCELLED);
  OK(lockcast_cue_feed_free(feed));
  duel_end(&duel);
}

static void replays_orders_and_edits_in_any_order(void) {
  Duel duel;
  duel_start(&duel);
  LockcastOrder order = activate(duel.hero, duel.shoot, duel.rival);
  OK(lockcast_world_submit_order(duel.world, &order));
  OK(lockcast_recorder_start(duel.world));
  for (int tick = 1; tick <= 6; tick++) {
    if (tick % 2 == 0) {
      OK(lockcast_world_submit_order(duel.world, &order));
    }
    if (tick % 3 == 0) {
      OK(lockcast_world_set_position(duel.world, duel.hero, lockcast_point_from_ints(tick, 1)));
    }
    OK(lockcast_world_step(duel.world));
  }
  FAILS(MEANINGLESS, "records", lockcast_world_load(duel.world, NULL, 0));
  LockcastBuffer bytes;
  OK(lockcast_recorder_finish(duel.world, &bytes));

  ZEROED(Archery, watcher);
  LockcastGame game = duel_game(&watcher);
  LockcastReplay *replay;
  LockcastPlayback *playback;
  const LockcastWorld *played;
  OK(lockcast_replay_from_bytes(bytes.bytes, bytes.length, &replay));
  lockcast_buffer_free(&bytes);
  OK(lockcast_replay_play(replay, &game, &playback));
  lockcast_replay_free(replay);
  OK(lockcast_playback_world(playback, &played));
  for (bool stepped = true; stepped;) {
    OK(lockcast_playback_step(playback, &stepped));
  }
  CHECK(checksum_of(played) == checksum_of(duel.world) && watcher.shots == 4);
  OK(lockcast_playback_seek(playback, 1));
  CHECK(watcher.shots == 1);
  FAILS(BORROWED, "playback", lockcast_world_step((LockcastWorld *)played));
  FAILS(REPLAY, "tick 99", lockcast_playback_seek(playback, 99));
  OK(lockcast_playback_free(playback));
  duel_end(&duel);
}

void test_world(void) {
  runs_a_hook_and_a_calc();
  reads_what_a_cast_did();
  describes_the_next_level();
  cancels_a_mispredicted_cue();
  replays_orders_and_edits_in_any_order();
}
