datadir = get_option('datadir')

# Template, installed name, folder, and kind.
desktop_files = []
foreach file : [
  ['desktop.in', 'desktop', 'applications', 'desktop'],
  ['metainfo.xml.in', 'metainfo.xml', 'metainfo', 'xml'],
  ['mime.xml.in', 'xml', 'mime/packages', 'xml'],
]
  desktop_files += i18n.merge_file(
    input: application_id + '.' + file[0],
    output: application_id + '.' + file[1],
    type: file[3],
    po_dir: meson.project_source_root() / 'po',
    install: true,
    install_dir: datadir / file[2],
  )
endforeach

schema = files(f'@application_id@.gschema.xml')
install_data(schema, install_dir: datadir / 'glib-2.0/schemas')
schemas = gnome.compile_schemas(build_by_default: true, depend_files: schema)

manual = custom_target(
  'manual',
  output: 'cascade-lab-cli.1',
  command: [cli, 'manual'],
  env: {'LC_ALL': 'C.UTF-8', 'LANGUAGE': ''},
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)
install_man(
  configure_file(
    input: 'cascade-lab.1.in',
    output: 'cascade-lab.1',
    configuration: {'VERSION': meson.project_version()},
  ),
)

foreach shell : [
  ['completion.bash', 'bash-completion/completions/cascade-lab-cli'],
  ['completion.fish', 'fish/vendor_completions.d/cascade-lab-cli.fish'],
  ['completion.zsh', 'zsh/site-functions/_cascade-lab-cli'],
]
  install_data(shell[0], rename: shell[1], install_dir: datadir)
endforeach

# Help reads the manual's own files: installed, or through links in the build folder.
help_dir = datadir / meson.project_name() / 'help'
install_subdir(meson.project_source_root() / 'docs', install_dir: help_dir)
foreach page : ['README.md', 'data/samples/README.md']
  install_data(meson.project_source_root() / page, rename: page, install_dir: help_dir)
endforeach
help_links = meson.project_build_root() / 'help'
run_command('mkdir', '-p', help_links, check: true)
foreach name : ['README.md', 'docs', 'data']
  run_command('ln', '-sfn', meson.project_source_root() / name, help_links / name, check: true)
endforeach

meson.add_install_script('refresh-caches', get_option('prefix') / datadir)
