plugin_sources = files(
  'chain/gstlesionsegment.c',
  'base/gstagriseganalyser.c',
  'base/gstagrisegcommon.c',
  'base/gstagrisegdetections.c',
  'base/gstagrisegpace.c',
  'base/gstagrisegpresets.c',
  'base/gstagrisegproperties.c',
  'base/gstagrisegpublisher.c',
  'base/gstagrisegstream.c',
  'base/gstagrisegtiming.c',
  'base/gstagrisegvideo.c',
  'base/gstagrisegviewer.c',
  'depth/gstdepthqueue.c',
  'depth/gstsegdepth.c',
  'export/gstsegexport.c',
  'gstagriseg.c',
  'import/finds.c',
  'import/gstsegimport.c',
  'overlay/captions.c',
  'overlay/gstsegoverlay.c',
  'overlay/lettering.c',
  'overlay/overlay.c',
  'place/gstagrisegplace.c',
  'place/gstagrisegtags.c',
  'place/route.c',
  'plane/gstsegplane.c',
  'testsrc/canvas.c',
  'testsrc/gstsegtestsrc.c',
  'testsrc/scene.c',
  'testsrc/things.c',
  'track/gstsegtrack.c',
)
if gst_analytics_dep.found()
  plugin_sources += files('base/gstagriseganalytics.c')
  if gst_video_dep.version().version_compare('>= 1.26')
    plugin_sources += files('import/masks.c')
  endif
endif
if onnx_dep.found()
  plugin_sources += files(
    'onnx/decode.c',
    'onnx/gstsegonnx.c',
    'onnx/letterbox.c',
    'onnx/runtime.c',
    'onnx/yolo.c',
  )
endif
plugin_deps = [
  dependency('expat'),
  dependency('pangocairo'),
  agriseg_private_dep,
  gst_agriseg_dep,
  gst_analytics_dep,
  gst_base_dep,
  onnx_dep,
]

plugin = shared_module('gstagriseg', plugin_sources,
  dependencies: plugin_deps,
  gnu_symbol_visibility: 'hidden',
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0',
  link_args: onnx_link_args,
  build_rpath: onnx_rpath,
  install_rpath: ('$ORIGIN/..:' + onnx_rpath).strip(':'),
)
plugin_build_dir = meson.current_build_dir()
meson.add_devenv({'GST_PLUGIN_PATH': plugin_build_dir})
