version: 1
depths: [0]
repeats: 4
probes:
  - id: toll
    ask: What toll does a narrowboat pay?
    check:
      mentions: [four shillings]
