version: 1
name: night-nurse
lens: A night nurse
logic:
  presses_on: [A night nurse]
grounding: none
output: review
tier: floor-local
stance: neutral
lifecycle:
  stage: graduated
  validations:
    - target: Orla
      target_id: orla
      stance: neutral
      tier: S
      quote: Mabel is a beekeeper.
      run: panel-221f3061
    - target: Mabel
      target_id: mabel
      stance: neutral
      tier: S
      quote: Mabel is a beekeeper.
      run: panel-5d2afc00
