"""The facts that can change a verdict later, and sending cases back to be decided again."""
