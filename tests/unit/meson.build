unit_tests = [
  'analyse',
  'blur',
  'classifier',
  'components',
  'context',
  'depth',
  'disease',
  'fcm',
  'forest',
  'forest-kernels',
  'fruit',
  'image',
  'lesions',
  'metrics',
  'model',
  'morphology',
  'network',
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

unit_support = static_library('unit-support', 'naive-levels.c', 'naive-morphology.c',
  'naive-network.c', 'planes.c', 'stages.c', dependencies: agriseg_static_dep)

foreach name : unit_tests
  program = executable('test-' + name, name + '.c',
    dependencies: agriseg_static_dep,
    link_with: unit_support,
  )
  foreach level : cpu_levels.keys() + (name == 'network' ? ['dot'] : [])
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

# Few machines have VNNI, and QEMU does not emulate it.
if host_machine.cpu_family() == 'x86_64' and cc.has_header('simde/x86/avx512.h')
  test('network-emulated-vnni',
    executable('test-network-emulated-vnni', 'network.c', 'emulated-vnni.c',
      c_args: ['-O0', '-flax-vector-conversions', '-w', '-Wno-psabi'],
      dependencies: agriseg_static_dep,
      link_with: unit_support,
    ),
    env: {'G_TEST_SRCDIR': meson.current_source_dir()},
    args: test_seed,
    protocol: 'tap',
    suite: 'unit',
    timeout: 300,
  )
endif
