"""The `oslona` command. Each file adds its own subcommands."""
