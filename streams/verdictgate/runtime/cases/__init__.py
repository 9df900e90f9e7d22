"""Cases in a worker: while they wait for hits, while they queue, and while they are decided."""
