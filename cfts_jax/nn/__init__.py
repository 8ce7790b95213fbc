"""The networks, as Flax modules. A module's fields are its config."""
