format_version: 1
network: matcha
start: google/matcha-base
model: {prompt: "", layout: rows, max_patches: 1024}
epochs: 10
batch_size: 8
accumulate: 2
gradient_checkpointing: true
learning_rate: 0.00005
clip: 1
validations: 10
charts: 20000  # 5,000 a type
kinds: {line: 1, dot: 1, vertical_bar: 1, horizontal_bar: 1}
generated_share: 0.25
precision: bf16
optimiser: adamw
schedule: one-cycle
workers: 10
checkpoint_minutes: 10
