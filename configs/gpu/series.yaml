format_version: 1
network: series
minutes: 8
batch_size: 48
learning_rate: 0.003
crop: 320
model:
  backbone_args: {layers: [2, 2, 2, 2]}  # the added blocks start as the identity
charts: 30000
vega_share: 0  # vl-convert alone is 33 MB
workers: 14
checkpoint_minutes: 1
validation_most: 60
