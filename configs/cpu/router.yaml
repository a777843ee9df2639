format_version: 1
network: router
minutes: 15
batch_size: 24
learning_rate: 0.0004  # for training on; the model card has the rates for a new network
frozen: [backbone.conv_stem, backbone.bn1, backbone.blocks.0, backbone.blocks.1]  # half the time, and little to learn
charts: 12000
vega_share: 0.04
validation_most: 60
