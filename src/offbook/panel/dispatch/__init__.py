"""One situation, routed to one group's skill; and measuring the tiers that may clear a message."""
