format_version: 1
network: router
minutes: 8
batch_size: 96
learning_rate: 0.001
charts: 30000
vega_share: 0  # vl-convert alone is 33 MB
workers: 14
checkpoint_minutes: 1
validation_most: 60
