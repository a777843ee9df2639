format_version: 1
network: page
minutes: 20
batch_size: 8
learning_rate: 0.001  # for training on; the model card has the rates for a new network
frozen: [model.backbone.conv_stem, model.backbone.bn1, model.backbone.blocks.0, model.backbone.blocks.1]
charts: 6000
vega_share: 0.04
validation_most: 100
