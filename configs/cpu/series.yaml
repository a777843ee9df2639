format_version: 1
network: series
minutes: 90
batch_size: 12
crop: 192
learning_rate: 0.002
charts: 12000
vega_share: 0.04
