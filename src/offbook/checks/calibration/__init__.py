"""How far each judge can be trusted: labels, what they measure, and when that goes stale."""
