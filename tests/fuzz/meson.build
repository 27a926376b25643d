# .ci/fuzz builds these with Clang. In other builds they are only offered to the linter.
instrumented = '-fsanitize=fuzzer-no-link' in get_option('c_args')

foreach name : ['masks', 'models', 'pictures', 'shapes']
  build_target('fuzz-' + name, name + '.c',
    target_type: instrumented ? 'executable' : 'static_library',
    build_by_default: false,
    dependencies: [readers_dep, dependency('zlib')],
    link_args: '-fsanitize=fuzzer',
  )
endforeach
