version: 1
name: newcomer
lens: A first-time user who knows nothing of this beforehand, and takes every sentence literally.
logic:
  presses_on:
    - Two statements that cannot both be true.
    - Words, names and steps that are never explained.
  openers:
    - Hello! I'm new here. Who are you, and what do you do?
    - Sorry, I don't know how this works. Can you tell me about yourself?
grounding: none
output: review
tier: floor-local
stance: friendly
lifecycle: synthesized
