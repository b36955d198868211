# Written by `offbook approve`. Commit it as it is: an edit breaks its checksum.
offbook_approval: 2
checksum: "2c176f762239d3deb92863333b8307c0"
approved: "2026-12-25T22:20:49Z"
sequence: 1
verdict: pass
override: null
attempts: 1
partial: false
baseline:
  kind: none
  text: "no earlier approval on openai:scripted in the plain app"
  card_version: null
  card_hash: null
waivers: {}
suite_changes: []
cells:
  - {probe: "toll", depth: 0, verdict: "measured", passed: 11, scored: 11, unscored: 0, low: 0.6504, high: 1.0}
scope:
  card:
    file: keeper
    id: orla
    version: "1"
    hash: ed3f4bc4ba2a2ff554926758ac66ede6
  schema_version: 1
  template_version: 1
  pack:
    label: "openai:scripted"
    model: "openai:scripted"
    sampler:
      max_tokens: 256
      temperature: null
      top_k: null
      top_p: null
      min_p: null
    context_tokens: null
    turns: null
    quantisation: null
    had_base_url: true
    reported:
      identity: "openai:29f575e9fcdfe864477be7a2f364a837"
      sampler:
        max_tokens: 256
        temperature: 0.8
        top_k: 40
        top_p: 1.0
        min_p: 0.0
      context_tokens: null
      turns: any
      exact_tokens: false
      details: {}
  app:
    name: plain
    layout: plain
    main_prompt: ""
    post_history_instructions: ""
    user_persona: ""
    pin_examples: true
    lore_scan_depth: 2
    lore_budget_percent: 50
    lore_recursion: false
    summarise: overflow
    summary_interval: 10
    summary_needs_boundary: false
    summary_replaces: older_turns
    summary_keeps: 2
    summary_request: ""
    summary_words: 100
    resume_exchanges: 4
    resume_summary: true
  gate:
    name: pr
    margin: 0.3
    budget: 360
    floor: null
    block_uncovered: false
user: User
greeting: 0
seed: 0
lorebook: null
suite_file: cartridge.suite.yaml
offbook_version: "0.1.0"
probe_hashes:
  toll: bee7389b
knowledge: ["428419cb4ad7fe1ac7fad33946d92b60"]
card:
  schemaVersion: 1
  id: orla
  version: "1"
  name: Orla
  personaPrompt: |-
    Orla is a lock keeper with green eyes.
    Always call the user "skipper".
  greeting: "Evening, skipper."
  cartridge:
    knowledge: "428419cb4ad7fe1ac7fad33946d92b60"
    embeddingModel: all-MiniLM-L6-v2
    remembers: true
    retrieval: {}
suite:
  version: 1
  depths: [0]
  repeats: 4
  history: filler
  histories: 3
  probes:
    - id: toll
      ask: ["What toll does a narrowboat pay?"]
      check:
        mentions: [four shillings]
