"""The lesson's detector, for any callable object: begin reading at `search`."""
