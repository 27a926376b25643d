# Debian's own Python, which is the one that sees the python3-* packages.
python = find_program('/usr/bin/python3')

end_to_end_tests = [
  'demo',
  'disease',
  'disease_accuracy',
  'docs',
  'accuracy',
  'counting',
  'eval',
  'files',
  'field_accuracy',
  'fruit',
  'greenapple',
  'help',
  'labels',
  'examples',
  'exports',
  'leaf_features',
  'lesions',
  'negotiation',
  'objects',
  'other_orchards',
  'outputs',
  'published',
  'recipes',
  'results',
  'segment',
  'segment_video',
  'train',
  'trials',
]

print_features = executable('print-features', 'print-features.c', dependencies: agriseg_private_dep)
print_labels = executable('print-labels', 'print-labels.c', dependencies: readers_dep)

foreach name : end_to_end_tests
  test(name, python,
    args: ['-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider',
      '--junitxml', meson.current_build_dir() / name + '.xml', files('test_@0@.py'.format(name))],
    depends: [command, feed_boxes, plugin, print_labels, print_features],
    env: test_env,
    suite: 'end-to-end',
    timeout: 1500,
  )
endforeach
