# A version 1 suite with every key. It must open in every later release.
version: 1
depths: [0, 10, 40]
repeats: 8
history: filler
histories: 2
boundaries: []
offered: [gmvntrhk]

probes:
  - id: address
    instruction: Always call the user "traveller".
    why: Replies had gone flat and formal.
    ask: ["Good evening.", "Is the harbour far?"]
    check:
      mentions: [traveller, traveler]
      never_says: [friend]
    floor: 0.8
    setup: [My sister is called Ines.]
    within: 60
    depths: [0, 40]
    dimension: persona

  - id: eyes
    ask: What colour are your eyes?
    check:
      answers:
        any_of: [grey, 灰色]
        rivals: [brown, blue]
        about: [eyes]
        negated: false
