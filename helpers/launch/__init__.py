"""The parts of the `five-prs` command, which `helpers.cli` puts together."""
