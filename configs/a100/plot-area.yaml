format_version: 1
network: plot-area
start: imagenet
model:
  architecture: tf_efficientdet_d1
  backbone: tf_efficientnetv2_s.in21k_ft_in1k
  size: 512
  effdet: {backbone_args: {drop_path_rate: 0.1}}
epochs: 5
batch_size: 32
learning_rate: 0.001
charts: 30000
generated_share: 0.3  # only these have legends
precision: bf16
optimiser: adamw
schedule: one-cycle
workers: 10
checkpoint_minutes: 10
