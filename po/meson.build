# File names without line numbers keep the catalogues from changing with every edit.
catalogues = i18n.gettext(
  meson.project_name(),
  preset: 'glib',
  args: ['--add-location=file', '--package-version=' + meson.project_version()],
)
