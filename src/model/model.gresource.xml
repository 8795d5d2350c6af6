<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/model">
    <file>export.c.in</file>
  </gresource>
</gresources>
