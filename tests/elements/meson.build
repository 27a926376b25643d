element_tests = [
  'analyser',
  'depth',
  'detections',
  'disease-svm',
  'every-element',
  'import',
  'live',
  'playing',
  'overlay',
  'results',
  'testsrc',
  'track',
]

foreach name : element_tests
  test(name, executable('test-' + name, name + '.c', dependencies: test_support_dep),
    depends: plugin,
    env: test_env,
    args: test_seed,
    protocol: 'tap',
    suite: 'elements',
    timeout: 300,
  )
endforeach

subdir('field-cases')
