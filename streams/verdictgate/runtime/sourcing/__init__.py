"""The sources that the gateway runs itself, and the plans by which it asks any source."""
