project(
  'cascade-lab',
  'c',
  version: '0.5.1',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=release'],
)

cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')
application_id = 'org.cascadelab.CascadeLab'

add_project_arguments(
  '-D_DEFAULT_SOURCE',
  '-DCAS_VERSION="@0@"'.format(meson.project_version()),
  '-DCAS_BUILD_ROOT="@0@"'.format(meson.project_build_root()),
  '-DCAS_BIN_DIR="@0@"'.format(get_option('prefix') / get_option('bindir')),
  '-DCAS_DATA_DIR="@0@"'.format(get_option('prefix') / get_option('datadir')),
  '-DCAS_LOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir')),
  '-DGETTEXT_PACKAGE="@0@"'.format(meson.project_name()),
  '-DG_LOG_DOMAIN="cascade-lab"',
  # Debian 12's versions are the floor and the ceiling.
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wmissing-prototypes',
    '-Wformat=2',
    '-Wno-format-nonliteral',
    '-Wvla',
    '-fno-math-errno',
    '-fno-trapping-math',
  ),
  language: 'c',
)

includes = include_directories('.', 'src')

subdir('kernels')
subdir('data')
subdir('ui')
subdir('src')
subdir('data/desktop')
subdir('po')
subdir('tests')

# Meson's own "all" has the tests too.
alias_target('product', window, cli, schemas, manual, desktop_files, catalogues[0])
