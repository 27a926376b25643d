core_deps = [
  glib_dep,
  math_dep,
  dependency('apriltag', include_type: 'system'),
  dependency('json-glib-1.0'),
  dependency('orc-0.4'),
  dependency('gstreamer-fft-1.0', version: gst_version),
  cc.find_library('svm', has_headers: 'libsvm/svm.h'),
]
core_public_include = include_directories('include')
core_include = [core_public_include, include_directories('.')]

# Each folder adds to these. Kernel sources are built once per CPU level.
core_sources = []
core_kernel_sources = []
core_dot_product_sources = [] # kernels with one more build, for dot-product instructions
core_generated_headers = []

# The layers, lowest first: each includes only from itself and those before it.
subdir('base')
subdir('image')
subdir('stage')
subdir('learn')
subdir('measure')
subdir('methods')

cpu_levels = {'baseline': []}
if host_machine.cpu_family() == 'x86_64'
  avx2_flags = ['-mavx2', '-mbmi', '-mbmi2', '-mpopcnt']
  cpu_levels += {
    'avx2': avx2_flags,
    'avx512': avx2_flags + ['-mavx512f', '-mavx512bw', '-mavx512dq', '-mavx512vl',
      '-mprefer-vector-width=512'],
  }
  dot_product_flags = cpu_levels['avx512'] + '-mavx512vnni'
else
  dot_product_flags = ['-march=armv8.2-a+dotprod']
endif

core_args = ['-DG_LOG_DOMAIN="agriseg"', '-fvisibility=hidden', '-fno-semantic-interposition']
# Instrumented, the network's layers run some thirty times slower. The fuzzers, which clang builds,
# keep them so.
layer_args = []
if get_option('b_sanitize') != 'none' and cc.get_id() == 'gcc'
  layer_args = ['-fno-sanitize=all', '-O3']
endif

core_kernels = []
core_archives = ['libcore.a']
foreach level, flags : cpu_levels + {'dot': dot_product_flags}
  groups = {'layers': [core_dot_product_sources, layer_args]}
  if level != 'dot'
    groups += {'kernels': [core_kernel_sources, []]}
  endif
  foreach name, group : groups
    core_archives += 'lib@0@-@1@.a'.format(name, level)
    core_kernels += static_library(name + '-' + level, group[0], core_generated_headers,
      c_args: core_args + flags + group[1] + ['-DAGS_LEVEL=' + level],
      include_directories: core_include,
      dependencies: core_deps,
      pic: true,
    )
  endforeach
endforeach

core_objects = [
  static_library('core', core_sources, core_generated_headers,
    c_args: core_args,
    include_directories: core_include,
    dependencies: core_deps,
    pic: true,
  ),
  core_kernels,
]

libagriseg = shared_library('agriseg',
  dependencies: core_deps,
  link_whole: core_objects,
  version: meson.project_version(),
  install: true,
)
install_subdir('include/agriseg', install_dir: get_option('includedir'))
pkgconfig.generate(libagriseg,
  description: 'Finds lesions, pests and fruit in pictures of crops',
  requires: 'gio-2.0',
)

agriseg_dep = declare_dependency(
  link_with: libagriseg,
  include_directories: core_public_include,
  dependencies: [glib_dep, math_dep],
)
meson.override_dependency('agriseg', agriseg_dep)

# The plugin and the command call a few hidden helpers too, such as painting and metrics. The
# linker takes all that is public from the shared library, and only the rest from the archives.
agriseg_private_dep = declare_dependency(
  link_with: [libagriseg, core_objects],
  link_args: '-Wl,--exclude-libs,' + ':'.join(core_archives),
  include_directories: core_include,
  dependencies: core_deps,
)

# For the unit tests. Nothing calls the object that holds the bundled models, so it is asked for.
agriseg_static_dep = declare_dependency(
  link_with: core_objects,
  link_args: '-Wl,-u,ags_bundled_get_resource',
  include_directories: core_include,
  dependencies: core_deps,
)
