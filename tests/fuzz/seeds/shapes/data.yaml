path: .
train: [a/images, b.txt]
val: c
kpt_shape: [2, 3]
names:
  0: rust
  1: &m miner
  2: *m
