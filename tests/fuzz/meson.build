program = executable('test-fuzz', 'test-fuzz.c', 'targets.c', dependencies: support, build_by_default: false)
test('fuzz', program, kwargs: test_options)

if cc.get_id() == 'clang'
  executable(
    'fuzzer',
    'fuzzer.c',
    'targets.c',
    c_args: test_arguments,
    link_args: '-fsanitize=fuzzer',
    dependencies: engine,
    build_by_default: false,
  )
endif
