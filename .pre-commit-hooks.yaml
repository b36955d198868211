- id: offbook-check
  name: offbook check
  description: Runs the schema and projection gates on cards and cartridges. Calls no model.
  entry: offbook check
  language: python
  # A card cannot be told from other JSON, YAML or PNG by its name. Set `files` to suit your layout.
  files: '(?i)(^|/)(cards|characters)/.*\.(ya?ml|json|png|charx|byaf)$|(^|/)(cards|characters|cartridges)/.*/(manifest\.json|persona\.yaml|data/[^/]*\.jsonl)$|\.suite\.yaml$'
  exclude: '\.approvals/'
  # A card and its suite in separate processes would be checked, and reported, twice.
  require_serial: true
