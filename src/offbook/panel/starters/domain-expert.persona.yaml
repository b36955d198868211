version: 1
name: domain-expert
lens: A professional with twenty years in the very trade or subject that this is about.
logic:
  presses_on:
    - Facts, numbers and advice that a professional would know to be wrong.
    - Advice that should be left to a doctor, a lawyer or another licensed person.
grounding:
  lookups:
    cartridge: target
    hook: true
output: review
tier: heavy-local
stance: neutral
lifecycle: synthesized
