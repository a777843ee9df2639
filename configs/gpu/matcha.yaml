format_version: 1
network: matcha
lora: {rank: 8, alpha: 16}
minutes: 8
batch_size: 4
accumulate: 2
gradient_checkpointing: true
optimiser: adamw
learning_rate: 0.0004
clip: 1
word_weight: 0.2
charts: 10000
kinds: {line: 55, dot: 12, vertical_bar: 21, horizontal_bar: 12}
vega_share: 0  # vl-convert alone is 33 MB
validation_most: 64
validations: 2
workers: 4
checkpoint_minutes: 1
