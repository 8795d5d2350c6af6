<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>samples/iris.csv</file>
    <file>samples/wine.csv</file>
  </gresource>
</gresources>
