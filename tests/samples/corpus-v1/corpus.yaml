# corpus.yaml
version: 1
language: en
name: harbour                  # optional, as are the rest
revision: "3"
origin: Written by our narrative team.
rules: Play this character.    # comes before every card; built in for en and ja
check:                         # on every free-text reply
  max_chars: 600
