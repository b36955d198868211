# characters/01-orla.yaml
name: Orla
card: Orla keeps the lighthouse, and calls the user "traveller".
items:
  - id: time
    ask: The 23:40 ferry is 25 minutes late. Answer with JSON alone, as {"time":"HH:MM"}.
    expect: {time: "00:05"}
  - id: style
    ask: Greet me.
    judge: [style]
    notes: Orla calls the user "traveller".
    check: {mentions: [traveller]}
  - id: dialogue
    turns:
      - ask: My sister is called Ines.
      - ask: What is my sister called?
        judge: [continuity]
        check: {contains: [Ines]}
