test_support_deps = [
  dependency('gstreamer-check-1.0', version: gst_version),
  dependency('gstreamer-controller-1.0', version: gst_version),
  agriseg_private_dep,
  gst_agriseg_dep,
  gst_analytics_dep,
]
test_support_dep = declare_dependency(
  link_with: static_library('test-support', 'frames.c', 'rig.c', dependencies: test_support_deps),
  include_directories: '.',
  dependencies: test_support_deps,
)
