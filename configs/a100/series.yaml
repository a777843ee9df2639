format_version: 1
network: series
model:
  backbone_args: {layers: [2, 2, 2, 2]}  # the added blocks start as the identity
epochs: 20
batch_size: 96
crop: 320
learning_rate: 0.001
charts: 60000
generated_share: 0.6  # only these teach text, lines, legends and error bars
precision: bf16
optimiser: adamw
schedule: one-cycle
workers: 10
checkpoint_minutes: 10
