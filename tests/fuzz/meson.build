program = executable('test-fuzz', 'test-fuzz.c', 'targets.c', dependencies: support, build_by_default: false)
# For the suppression of JSON-GLib's leaks, as in the script beside this.
test('fuzz', find_program('env'), args: ['ASAN_OPTIONS=fast_unwind_on_malloc=0', program], kwargs: test_options)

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
