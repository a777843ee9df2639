format_version: 1
network: router
epochs: 5
batch_size: 192
learning_rate: 0.0005
charts: 30000
generated_share: 0.4  # the competition's data has nothing that is not a chart, and few horizontal bars
precision: bf16
optimiser: adamw
schedule: one-cycle
workers: 10
checkpoint_minutes: 10
