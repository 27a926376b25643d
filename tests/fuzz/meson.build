# .ci/fuzz builds these with Clang. In other builds they are only offered to the linter.
instrumented = '-fsanitize=fuzzer-no-link' in get_option('c_args')

# Each fuzzer, with the sources that it needs beyond the library of readers.
command_folder = '../../gst-plugins/command'
fuzzers = {
  'masks': [],
  'models': [],
  'pictures': [],
  'plans': [command_folder / 'batch/inputs.c', command_folder / 'trial/plan.c',
    command_folder / 'trial/sheet.c'],
  'routes': ['../../gst-plugins/plugin/place/route.c'],
  'shapes': [],
  'videos': [command_folder / 'pipeline/container.c'],
}

foreach name, sources : fuzzers
  build_target('fuzz-' + name, name + '.c', sources,
    target_type: instrumented ? 'executable' : 'static_library',
    build_by_default: false,
    include_directories: include_directories('../../gst-plugins/plugin'),
    dependencies: [readers_dep, gst_dep, dependency('expat'), dependency('zlib')],
    link_args: '-fsanitize=fuzzer',
  )
endforeach
