"""The bridge's tests that are left out on Windows, each with its reason. Every other one must pass there.

A name with no brackets stands for all of a test's cases.
"""

_CAPS = "it caps a process's memory or files with rlimits, which Windows lacks"
_TERMINAL = "it needs a pseudo-terminal"
_LINKS = "it makes symbolic links, which few users of Windows may"
_PERMISSIONS = "it makes a folder read-only by its mode, which Windows ignores"

POSIX_ONLY = {
    "test_a_full_disk_delays_no_ruling_and_recovers": _CAPS,
    "test_a_log_on_a_full_disk_is_listed_exported_and_replayed": _CAPS,
    "test_an_export_to_a_full_disk_says_so_and_spares_the_export_before_it": _CAPS,
    "test_files_at_and_past_the_limits_within_a_cap_on_memory_and_time": _CAPS,
    "test_scenes_past_the_limits_are_refused_within_a_cap_on_memory_and_time": _CAPS,
    "test_a_bridge_whose_terminal_is_paused_can_still_be_stopped": _TERMINAL,
    "test_a_paused_terminal_holds_up_no_table_and_catches_up": _TERMINAL,
    "test_a_terminal_is_sent_no_name_that_it_would_obey": _TERMINAL,
    "test_closing_the_terminal_stops_the_bridge_and_closes_the_log": _TERMINAL,
    "test_with_nowhere_to_write_the_internet_is_not_blamed": _PERMISSIONS,
    "test_a_source_is_known_by_any_name": _LINKS,
    "test_an_output_goes_through_a_link_to_a_file_or_a_pipe": _LINKS,
    "test_ctrl_c_exits_cleanly": "it sends SIGINT and SIGTERM",
    "test_ctrl_c_in_each_step_gives_no_traceback_and_the_next_run_works": "it sends SIGINT to a process group",
    "test_under_nohup_a_hang_up_is_ignored": "it sends SIGHUP",
    "test_a_roll_is_not_acknowledged_if_the_log_goes_while_it_is_being_written": "Windows deletes no open file",
    "test_a_roll_after_the_log_was_removed_is_stored_in_a_new_one[its folder]": "Windows deletes no lock that is held",
    "test_the_launcher_starts_oslona_or_says_that_it_has_moved": "it runs a desktop entry with sh",
    "test_a_login_starts_the_same_bridge_unseen_and_its_page_stops_it": "it runs a desktop entry with GLib",
    "test_the_installed_product_works[git]": "it needs git, and Wine has none",
}
