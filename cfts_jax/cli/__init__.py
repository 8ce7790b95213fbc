"""The `cfts` command. Each module adds its arguments cheaply, and imports what it needs only when it runs."""
