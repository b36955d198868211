"""The probes that a full suite adds to the short one."""
