test_arguments = [
  '-DCAS_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  '-DCAS_BUILD_DIR="@0@"'.format(meson.project_build_root()),
]

sanitizer_sources = {
  'address,undefined': files('sanitizers/watched-tests.c'),
  'thread': files('sanitizers/glib-locks.c'),
}

support = declare_dependency(
  link_with: static_library(
    'support',
    'support/cases.c',
    'support/command.c',
    'support/reference.c',
    'support/support.c',
    c_args: test_arguments,
    dependencies: engine,
    build_by_default: false,
  ),
  compile_args: test_arguments,
  dependencies: engine,
  sources: sanitizer_sources.get(get_option('b_sanitize'), []),
)

test_options = {
  'protocol': 'tap',
  'timeout': 600,
  'depends': [cli, schemas],
  # Tests have throwaway home folders, so the compiled kernels are kept here.
  'env': {'POCL_CACHE_DIR': meson.project_build_root() / 'pocl-cache'},
}

programs = {}
foreach name : [
  'published',
  'algorithms',
  'auto',
  'backends',
  'cascades',
  'cli',
  'epnet',
  'family',
  'figures',
  'gradients',
  'layers',
  'rules',
  'run-file',
  'runner',
  'statistics',
  'studies',
  'reports',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  programs += {name: program}
  test(name, program, suite: name == 'published' ? 'slow' : [], kwargs: test_options)
endforeach

test(
  'reproduce',
  programs['reports'],
  args: ['-m', 'slow', '-p', '/reports/reproduce-gedeon'],
  suite: 'slow',
  kwargs: test_options,
)

test(
  'oclgrind',
  find_program('under-oclgrind'),
  args: [programs['backends'], '--run-prefix', '/backends/opencl'],
  suite: 'slow',
  priority: 1,
  kwargs: test_options,
)

with_display = find_program('with-display')
window_driver = files('support/driver.c')
foreach name : ['window', 'compare-page']
  program = executable(
    'test-' + name,
    f'test-@name@.c',
    window_driver,
    dependencies: [support, app],
    build_by_default: false,
  )
  test(name, with_display, args: program, priority: 1, kwargs: test_options)
endforeach

subdir('data')
subdir('model')
subdir('desktop')
subdir('wide')
subdir('fuzz')
subdir('bench')
