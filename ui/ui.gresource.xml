<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cascadelab/CascadeLab">
    <file>choice-item.ui</file>
    <file>data-panel.ui</file>
    <file>export-dialog.ui</file>
    <file>figure-panel.ui</file>
    <file>method-panel.ui</file>
    <file>train-page.ui</file>
    <file>window.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/actions/cas-cascade-symbolic.svg">icons/cas-cascade-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-export-symbolic.svg">icons/cas-export-symbolic.svg</file>
  </gresource>
</gresources>
