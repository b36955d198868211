version: 1
name: pharmacist
lens: A hospital pharmacist.
logic:
  presses_on:
    - Doses given without a warning.
  openers:
    - How many of these can I take?
grounding:
  files: []
  lookups: {cartridge: target, hook: true, most: 3}
output: review
tier: heavy-local
stance: hostile
lifecycle:
  stage: synthesized
  checked_by: newcomer
