// Written by `cargo run -p lockcast-c --example generate`. Do not edit.
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_action_compile(0, a1, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_order_to_bytes(0, 0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_spawn(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_events(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_outbox_submit_order(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_outbox_submit_action(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_writer_write(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_recorder_start(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_recorder_note(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_recorder_take_bytes(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_recorder_finish(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_from_bytes(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_first_tick(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_last_tick(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_is_complete(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_checksum(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_note_count(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_note(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_replay_play(0, 0, 0)); calls++; }
{ GIVES(OK, lockcast_playback_free(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_playback_world(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_playback_step(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_playback_seek(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_new(0, 0, 0, 0)); calls++; }
{ GIVES(OK, lockcast_session_free(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_leave(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_world(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_send(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_send_message(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_chat(0, 0, 0)); calls++; }
{ ZEROED(LockcastObserveCallback, a2); GIVES(NULL_POINTER, lockcast_session_advance(0, 0, a2, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_poll(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_take_events(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_player(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_confirmed_tick(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_input_delay(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_ticks_behind(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_statistics(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_seats(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_pause(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_resume(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_session_kick(0, 0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_transport_udp(a0, 0)); calls++; }
{ ZEROED(LockcastSendCallback, a1); ZEROED(LockcastReceiveCallback, a2); GIVES(NULL_POINTER, lockcast_transport_new(0, a1, a2, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_transport_port(0, 0)); calls++; }
{ ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_transport_set_address(0, 0, a2)); calls++; }
{ GIVES(OK, lockcast_transport_free(0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_num_parse(a0, 0)); calls++; }
{ ZEROED(LockcastNum, a0); GIVES(SHORT_BUFFER, lockcast_num_to_text(a0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_new(0)); calls++; }
{ GIVES(OK, lockcast_cue_feed_free(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_record(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_confirm(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_update(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_drain(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_finish(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_clear(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_set_budget(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_cue_feed_set_lifetime(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_motion_new(0)); calls++; }
{ GIVES(OK, lockcast_motion_free(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_motion_record(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_motion_update(0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_motion_entity(0, a1, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_motion_entities(0, 0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_motion_projectiles(0, 0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_motion_snap(0, a1)); calls++; }
{ GIVES(NULL_POINTER, lockcast_motion_set_smoothing(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_motion_clear(0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_rules_load(a0, 0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_rules_from_toml(a0, 0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_rules_from_json(a0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_from_bytes(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_to_bytes(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_fingerprint(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_tick_rate(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_life(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_speed(0, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_attribute(0, a1, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_tag(0, a1, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_effect(0, a1, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_ability(0, a1, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_cooldown(0, a1, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_damage_type(0, a1, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_projectile(0, a1, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_unit(0, a1, 0)); calls++; }
{ ZEROED(LockcastSubjectKind, a1); GIVES(NULL_POINTER, lockcast_rules_count(0, a1, 0)); calls++; }
{ ZEROED(LockcastSubject, a1); GIVES(NULL_POINTER, lockcast_rules_name(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastReasons, a1); ZEROED(LockcastAttributeId, a2); GIVES(NULL_POINTER, lockcast_rules_message(0, a1, a2, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_calcs(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_builder_new(0)); calls++; }
{ GIVES(OK, lockcast_rules_builder_free(0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_builder_path(0, a1)); calls++; }
{ ZEROED(LockcastText, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_builder_toml(0, a1, a2)); calls++; }
{ ZEROED(LockcastText, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_builder_json(0, a1, a2)); calls++; }
{ ZEROED(LockcastText, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_builder_sheet(0, a1, a2)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_rules_builder_patch(0, a1)); calls++; }
{ ZEROED(LockcastText, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_builder_patch_toml(0, a1, a2)); calls++; }
{ ZEROED(LockcastText, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_builder_patch_json(0, a1, a2)); calls++; }
{ ZEROED(LockcastText, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_builder_set(0, a1, a2)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_builder_build(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_error_diagnostics(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_rules_warnings(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_diagnostics_items(0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastAbilityId, a1); GIVES(NULL_POINTER, lockcast_rules_ability_facts(0, a1, 0)); calls++; }
{ ZEROED(LockcastEffectId, a1); GIVES(NULL_POINTER, lockcast_rules_effect_facts(0, a1, 0)); calls++; }
{ ZEROED(LockcastAbilityId, a1); GIVES(NULL_POINTER, lockcast_rules_ability_costs(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastAbilityId, a1); GIVES(NULL_POINTER, lockcast_rules_ability_passive(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastSubject, a1); GIVES(NULL_POINTER, lockcast_rules_tags_of(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEffectId, a1); GIVES(NULL_POINTER, lockcast_rules_effect_grants_tags(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastSubject, a1); GIVES(NULL_POINTER, lockcast_rules_meta(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastSubject, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_meta_text(0, a1, a2, 0, 0, 0)); calls++; }
{ ZEROED(LockcastSubject, a1); ZEROED(LockcastText, a2); GIVES(NULL_POINTER, lockcast_rules_meta_num(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_scenario_load(a0, 0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_scenario_from_toml(a0, 0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_scenario_from_json(a0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_scenario_rules(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_scenario_seed(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_scenario_ticks(0, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_scenario_entity(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_scenario_name(0, a1, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_scenario_world(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_scenario_submit(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_scenario_outcome(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_scenario_check(0, 0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastText, a0); GIVES(NULL_POINTER, lockcast_name_new(a0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_new(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_clone(0, 0)); calls++; }
{ GIVES(OK, lockcast_world_free(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_rules(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_submit_order(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_submit_action(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_step(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_preview(0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_action_bar(0, a1, 0, 0, 0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastEntity, a2); GIVES(NULL_POINTER, lockcast_world_is_visible(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_bot_order(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastAttributeId, a2); GIVES(NULL_POINTER, lockcast_world_explain(0, a1, a2, 0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastAbilityId, a2); ZEROED(LockcastLevel, a3); ZEROED(LockcastEntity, a4); GIVES(NULL_POINTER, lockcast_world_describe(0, a1, a2, a3, a4, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_describe_effect(0, a1, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_description_contents(0, 0)); calls++; }
{ ZEROED(LockcastText, a1); GIVES(NULL_POINTER, lockcast_description_fill(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_set_player(0, a1, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_set_bot(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_set_user_data(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastName, a2); ZEROED(LockcastEntity, a3); GIVES(NULL_POINTER, lockcast_world_set_link(0, a1, a2, a3)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastPoint, a2); GIVES(NULL_POINTER, lockcast_world_set_position(0, a1, a2)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastNum, a2); GIVES(NULL_POINTER, lockcast_world_set_facing(0, a1, a2)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastName, a2); ZEROED(LockcastAttributeId, a3); ZEROED(LockcastNum, a4); GIVES(NULL_POINTER, lockcast_world_reserve(0, a1, a2, a3, a4)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_set_positions(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_set_walls(0, 0, 0)); calls++; }
{ ZEROED(LockcastNum, a1); GIVES(NULL_POINTER, lockcast_world_prepare_paths(0, a1)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_walls(0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_wall(0, a1, 0)); calls++; }
{ ZEROED(LockcastPoint, a1); ZEROED(LockcastNum, a2); GIVES(NULL_POINTER, lockcast_world_within(0, a1, a2, 0, 0, 0)); calls++; }
{ ZEROED(LockcastPoint, a1); ZEROED(LockcastPoint, a2); ZEROED(LockcastNum, a3); GIVES(NULL_POINTER, lockcast_world_path(0, a1, a2, a3, 0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastPoint, a1); ZEROED(LockcastPoint, a2); ZEROED(LockcastBlocks, a3); GIVES(NULL_POINTER, lockcast_world_ray_cast(0, a1, a2, a3, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_entities(0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_tags(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_effects(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_abilities(0, a1, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_projectiles(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_active_cues(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_statuses(0, 0, 0, 0)); calls++; }
{ ZEROED(LockcastAttributeId, a1); GIVES(NULL_POINTER, lockcast_world_currents(0, a1, 0, 0, 0)); calls++; }
{ ZEROED(LockcastAttributeId, a1); GIVES(NULL_POINTER, lockcast_world_bases(0, a1, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_positions(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_tick(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_seed(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_entity_count(0, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_exists(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_is_alive(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastAttributeId, a2); GIVES(NULL_POINTER, lockcast_world_current(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastAttributeId, a2); GIVES(NULL_POINTER, lockcast_world_base(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastAttributeId, a2); GIVES(NULL_POINTER, lockcast_world_reserved(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastTagId, a2); GIVES(NULL_POINTER, lockcast_world_has_tag(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastAttributeId, a2); GIVES(NULL_POINTER, lockcast_world_minimum(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastAttributeId, a2); GIVES(NULL_POINTER, lockcast_world_maximum(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastEffectId, a2); GIVES(NULL_POINTER, lockcast_world_stacks(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastEffectId, a2); ZEROED(LockcastName, a3); GIVES(NULL_POINTER, lockcast_world_var(0, a1, a2, a3, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastCooldownId, a2); GIVES(NULL_POINTER, lockcast_world_cooldown(0, a1, a2, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_is_idle(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_is_hidden(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_is_targetable(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_is_paused(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_team(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_player(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_unit(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_summoner(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_attached_to(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_user_data(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_cast(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_waiting_ability(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_position(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_facing(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_radius(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_destination(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_age(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_is_moving(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_travelled(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); GIVES(NULL_POINTER, lockcast_world_last_released(0, a1, 0)); calls++; }
{ ZEROED(LockcastEntity, a1); ZEROED(LockcastName, a2); GIVES(NULL_POINTER, lockcast_world_linked(0, a1, a2, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_checksum(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_checkpoint(0, 0)); calls++; }
{ ZEROED(LockcastCheckpoint, a1); GIVES(NULL_POINTER, lockcast_world_restore(0, a1)); calls++; }
{ ZEROED(LockcastCheckpoint, a1); GIVES(NULL_POINTER, lockcast_world_forget_before(0, a1)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_forget_checkpoints(0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_snapshot(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_snapshot_with_rules(0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_from_snapshot(0, 0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_open(0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_load(0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_migrate(0, 0, 0, 0, 0, 0)); calls++; }
{ GIVES(NULL_POINTER, lockcast_world_diff(0, 0, 0, 0, 0)); calls++; }
