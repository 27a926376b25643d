core_sources += files(
  'blur.c',
  'frame-resize.c',
  'frame.c',
  'lab.c',
  'label-sums.c',
  'levels.c',
  'plane.c',
  'pointwise.c',
  'resize.c',
  'taps.c',
)
core_kernel_sources += files(
  'blur-kernels.c',
  'frame-kernels.c',
  'lab-kernels.c',
  'levels-kernels.c',
  'resize-kernels.c',
)

orcc = [find_program('orcc', native: true), '--include', 'glib.h', '--internal',
  '--init-function', 'ags_orc_init']
core_generated_headers += custom_target(input: 'pointwise.orc', output: 'pointwise-orc.h',
  command: orcc + ['--header', '-o', '@OUTPUT@', '@INPUT@'])
core_sources += custom_target(input: 'pointwise.orc', output: 'pointwise-orc.c',
  command: orcc + ['--implementation', '-o', '@OUTPUT@', '@INPUT@'])

subdir('components')
subdir('morphology')
