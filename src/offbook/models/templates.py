"""Which orders of turns a server's chat template accepts."""

import re

from offbook.models.pack import Turns


def turns_accepted(template: str, name: str) -> Turns:
    """Read from the errors that the template can raise; it is a stranger's code, and never run."""
    errors = " ".join(re.findall(r"raise_exception\(\s*.{0,200}", template)).lower()
    if re.search(r"system (role|messages?) (is |are )?not supported", errors):
        return "no_system"
    if re.search(r"must alternate|system message must be", errors):
        return "alternating" if "system" in template else "no_system"
    if "{%" in template or "gemma" not in name.lower():
        return "any"
    # In "gemma-2b" and "gemma-7b" the number is a size, and the model is the first Gemma.
    later = re.search(r"gemma[-_ ]?[3-9](?![\d.]*b)", name, re.I)
    return "alternating" if later else "no_system"
