gst_dep = dependency('gstreamer-1.0', version: gst_version)
gst_base_dep = dependency('gstreamer-base-1.0', version: gst_version)
gst_video_dep = dependency('gstreamer-video-1.0', version: gst_version)
gst_analytics_dep = dependency('gstreamer-analytics-1.0',
  version: '>= 1.24',
  required: get_option('analytics'),
)
if gst_analytics_dep.found()
  gst_analytics_dep = declare_dependency(
    compile_args: ['-DHAVE_ANALYTICS', '-DGST_USE_UNSTABLE_API'],
    dependencies: gst_analytics_dep,
  )
endif

# seg-onnx opens the library itself, so nothing is linked to it.
onnx_prefix = get_option('onnxruntime')
onnx_dep = dependency('', required: false)
onnx_link_args = []
onnx_rpath = ''
if onnx_prefix != ''
  fs = import('fs')
  onnx_args = []
  # Where Microsoft's archives, Debian and conda-forge keep the header.
  foreach folder : ['include', 'include/onnxruntime', 'include/onnxruntime/core/session']
    if fs.is_file(onnx_prefix / folder / 'onnxruntime_c_api.h')
      onnx_args = ['-isystem', onnx_prefix / folder]
    endif
  endforeach
  if onnx_args.length() == 0 or not fs.is_absolute(onnx_prefix)
    error('-Donnxruntime takes an absolute prefix with onnxruntime_c_api.h under include/')
  endif
  onnx_library = onnx_prefix / 'lib/libonnxruntime.so'
  onnx_dep = declare_dependency(
    compile_args: onnx_args + ['-DONNXRUNTIME_LIBRARY="@0@"'.format(
      fs.is_file(onnx_library) ? onnx_library : 'libonnxruntime.so')],
    dependencies: dependency('gmodule-no-export-2.0'),
  )
  # A process has the first libstdc++ that it loads, and conda's ONNX Runtime needs its own, which
  # is newer than the one that libsvm and the decoders would bring.
  if fs.is_file(onnx_prefix / 'lib/libstdc++.so.6')
    onnx_rpath = onnx_prefix / 'lib'
    onnx_link_args = '-Wl,--push-state,--no-as-needed,@0@/libstdc++.so.6,--pop-state'.format(
      onnx_rpath)
  endif
endif

subdir('meta')
subdir('plugin')
subdir('command')
