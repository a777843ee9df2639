format_version: 1
network: page
minutes: 8
batch_size: 32
learning_rate: 0.001
charts: 30000
vega_share: 0  # vl-convert alone is 33 MB
workers: 14
checkpoint_minutes: 1
validation_most: 60
