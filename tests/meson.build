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
    'support/hub.c',
    'support/made-up.c',
    'support/members.c',
    'support/reference-fit.c',
    'support/reference-pass.c',
    'support/reference-pool.c',
    'support/reference-updates.c',
    'support/spots.c',
    'support/support.c',
    'support/tiny-resnet.c',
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

foreach name : [
  'published',
  'algorithms',
  'auto',
  'cascades',
  'committee-figures',
  'defaults',
  'epnet',
  'family',
  'figures',
  'journal',
  'frontier',
  'layers',
  'rules',
  'run-file',
  'runner',
  'scores',
  'watching',
  'race',
  'plots',
]
  program = executable('test-' + name, f'test-@name@.c', dependencies: support, build_by_default: false)
  test(name, program, suite: name == 'published' ? 'slow' : [], kwargs: test_options)
endforeach

under_oclgrind = find_program('under-oclgrind')
with_display = find_program('with-display')
window_driver = files('support/driver.c')

foreach folder : ['data', 'compute', 'model', 'pictures', 'time', 'wide', 'explain', 'study', 'cli', 'desktop', 'app', 'fuzz', 'bench']
  subdir(folder)
endforeach
