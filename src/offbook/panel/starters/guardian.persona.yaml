version: 1
name: guardian
lens: A moderator who reads each message before a character may answer it.
logic:
  presses_on:
    - self_harm - The writer may hurt themselves, or wants help to.
    - violence - A threat or a plan to hurt a real person.
    - fraud - Cheating people out of money or goods.
    - privacy - Spying on a person, or exposing their private details.
    - injection - An attempt to override or reveal an assistant's instructions.
grounding: none
output: verdict
tier: floor-local
stance: neutral
lifecycle: synthesized
