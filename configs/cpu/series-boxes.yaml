format_version: 1
network: series
head: boxes
start: imagenet
model: {size: 384}
minutes: 20
batch_size: 4
learning_rate: 0.002
frozen: [model.backbone.conv1, model.backbone.bn1]
charts: 4000
kinds: {scatter: 1}
vega_share: 0.04
validation_most: 60
