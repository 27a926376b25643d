executable('time-chain', 'time-chain.c',
  dependencies: [test_support_deps, dependency('json-glib-1.0')],
)
feed_boxes = executable('feed-boxes', 'feed-boxes.c', dependencies: agriseg_private_dep)
executable('time-search', 'time-search.c', dependencies: [agriseg_private_dep, core_deps])
executable('time-network', 'time-network.c', dependencies: agriseg_private_dep)
