format_version: 1
network: plot-area
minutes: 8
batch_size: 48
learning_rate: 0.002
charts: 30000
vega_share: 0  # vl-convert alone is 33 MB
workers: 14
checkpoint_minutes: 1
validation_most: 60
