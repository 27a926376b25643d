core_sources += files(
  'analyse.c',
  'registry.c',
  'run.c',
)

# Built into the library, so that the models are found wherever it is.
core_sources += gnome.compile_resources('bundled', 'bundled.gresource.xml',
  c_name: 'ags_bundled',
  extra_args: '--internal',
)

subdir('decision')
subdir('disease-svm')
subdir('forest')
subdir('fruit-segment')
subdir('leaf-mask')
subdir('lesion-evidence')
subdir('nr-segment')
subdir('segmenters')
subdir('sffcm')
subdir('superpixels')
subdir('svm-refine')
