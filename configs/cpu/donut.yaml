format_version: 1
network: donut
minutes: 40
batch_size: 96
learning_rate: 0.0004  # for training on; the model card has the rates for a new network
charts: 12000
vega_share: 0.04
validation_most: 60
