"""The `grade` command: one module for each subcommand, each with `main(arguments) -> int`."""
