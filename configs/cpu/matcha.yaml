format_version: 1
network: matcha
model: {max_zoom: 1.9}
lora:  # attention only, and not in the encoder's first four layers, which then need no backward pass
  rank: 8
  alpha: 16
  modules: '(decoder.*|encoder.*layer\.([4-9]|1[01]).*)\.(query|key|value|output)'
word_weight: 0.2  # the generator's words are nonsense, and DePlot reads well already
minutes: 120
batch_size: 1
accumulate: 2
optimiser: adamw
learning_rate: 0.0004
clip: 1
charts: 7000
kinds: {line: 55, dot: 12, vertical_bar: 21, horizontal_bar: 12}
vega_share: 0
validation_most: 16
validations: 1
