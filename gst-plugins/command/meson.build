reader_deps = [
  agriseg_private_dep,
  cc.find_library('csv', has_headers: 'csv.h'),
  dependency('cairo'),
  dependency('gdk-pixbuf-2.0'),
  dependency('json-glib-1.0'),
  dependency('libpng'),
  dependency('libtiff-4'),
  dependency('libxml-2.0'),
  dependency('yaml-0.1'),
]

# What reads users' files.
reader_sources = files(
  'cli/claims.c',
  'cli/cli.c',
  'cli/files.c',
  'cli/progress.c',
  'cli/stamps.c',
  'labels/annotation.c',
  'labels/box-csv.c',
  'labels/classes.c',
  'labels/coco.c',
  'labels/data-yaml.c',
  'labels/deep-tiff.c',
  'labels/export.c',
  'labels/json-labels.c',
  'labels/labelme.c',
  'labels/labels.c',
  'labels/legend.c',
  'labels/names.c',
  'labels/paint.c',
  'labels/pairing.c',
  'labels/raster.c',
  'labels/text.c',
  'labels/voc.c',
  'labels/yolo.c',
  'pictures/listing.c',
  'pictures/picture.c',
)
readers_dep = declare_dependency(
  link_with: static_library('readers', reader_sources, dependencies: reader_deps),
  include_directories: '.',
  dependencies: reader_deps,
)

command_sources = files(
  'batch/batch.c',
  'batch/inputs.c',
  'batch/records.c',
  'batch/saving.c',
  'batch/summary.c',
  'cli/model-output.c',
  'cli/text-output.c',
  'cli/workers.c',
  'disease/classify.c',
  'disease/confusion.c',
  'disease/export-libsvm.c',
  'disease/leaf-set.c',
  'disease/train-disease.c',
  'eval/eval.c',
  'eval/evaluation.c',
  'eval/figures.c',
  'eval/measures.c',
  'eval/report.c',
  'eval/score.c',
  'labels/writers.c',
  'main.c',
  'pipeline/chain.c',
  'pipeline/feed.c',
  'pipeline/result.c',
  'pipeline/video-reader.c',
  'pipeline/video-writer.c',
  'segment.c',
  'train.c',
)
command_deps = [
  dependency('gstreamer-app-1.0', version: gst_version),
  gst_agriseg_dep,
]

installed_libraries = '..' / get_option('libdir')
command = executable('agriseg', command_sources,
  c_args: '-DINSTALLED_PLUGIN_FOLDER="@0@"'.format(installed_libraries / 'gstreamer-1.0'),
  dependencies: [command_deps, readers_dep],
  install: true,
  install_rpath: '$ORIGIN' / installed_libraries,
)
install_man('agriseg.1')
