format_version: 1
network: series
head: boxes
start: imagenet
model:
  architecture: tf_efficientdet_d1
  backbone: tf_efficientnetv2_s.in21k_ft_in1k
  size: 768
  threshold: 0.22
  effdet:  # effdet's smallest anchor is 32 pixels; these start at 12, on a grid of 4
    backbone_args: {drop_path_rate: 0.1}
    backbone_indices: [1, 2, 3, 4]
    min_level: 2
    max_level: 5
    anchor_scale: 3.0
    aspect_ratios: [[0.85, 1.2]]
epochs: 20
batch_size: 12
learning_rate: 0.001
charts: 20000
kinds: {scatter: 1}
generated_share: 0.4
precision: bf16
optimiser: adamw
schedule: one-cycle
workers: 10
checkpoint_minutes: 10
