ui_resources = gnome.compile_resources('ui-resource', 'ui.gresource.xml', c_name: 'cas_ui')

icons = get_option('datadir') / 'icons/hicolor'
install_data(f'icons/@application_id@.svg', install_dir: icons / 'scalable/apps')
install_data(
  'icons/cas-cascade-symbolic.svg',
  rename: f'@application_id@-symbolic.svg',
  install_dir: icons / 'symbolic/apps',
)
install_data('icons/application-x-cascade-lab-run.svg', install_dir: icons / 'scalable/mimetypes')
