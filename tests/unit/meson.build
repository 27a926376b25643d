unit_tests = [
  'blur',
  'classifier',
  'components',
  'context',
  'depth',
  'disease',
  'fcm',
  'forest',
  'forest-kernels',
  'image',
  'lesions',
  'metrics',
  'model',
  'morphology',
  'nr',
  'paint',
  'record',
  'refine',
  'regions',
  'search',
  'segmenters',
  'sffcm',
  'superpixels',
  'regions-random',
  'track',
]

unit_support = static_library('unit-support', 'naive-levels.c', 'naive-morphology.c', 'planes.c',
  'stages.c', dependencies: agriseg_private_dep)

foreach name : unit_tests
  program = executable('test-' + name, name + '.c',
    dependencies: [agriseg_private_dep, core_deps],
    include_directories: core_include,
    link_with: [unit_support, core_kernels],
  )
  foreach level : cpu_levels.keys()
    test('@0@-@1@'.format(name, level), program,
      env: {'AGRISEG_CPU': level, 'G_SLICE': 'always-malloc',
        'G_TEST_SRCDIR': meson.current_source_dir()},
      args: test_seed,
      protocol: 'tap',
      suite: 'unit',
      timeout: 300,
    )
  endforeach
endforeach
