"""Which policies a worker runs, and how a reload or a rollout changes them."""
