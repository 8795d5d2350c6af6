<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cascadelab/CascadeLab">
    <file>choice-item.ui</file>
    <file>data-columns.ui</file>
    <file>data-form.ui</file>
    <file>data-page.ui</file>
    <file>data-panel.ui</file>
    <file>compare-form.ui</file>
    <file>compare-page.ui</file>
    <file>export-dialog.ui</file>
    <file>predict-page.ui</file>
    <file>predict-row.ui</file>
    <file>predict-view.ui</file>
    <file>reading-form.ui</file>
    <file>run-item.ui</file>
    <file>study-view.ui</file>
    <file>figure-panel.ui</file>
    <file>method-panel.ui</file>
    <file>train-page.ui</file>
    <file>window.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.cascadelab.CascadeLab.svg">icons/org.cascadelab.CascadeLab.svg</file>
    <file alias="icons/scalable/actions/cas-cascade-symbolic.svg">icons/cas-cascade-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-data-symbolic.svg">icons/cas-data-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-predict-symbolic.svg">icons/cas-predict-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-export-symbolic.svg">icons/cas-export-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-compare-symbolic.svg">icons/cas-compare-symbolic.svg</file>
  </gresource>
</gresources>
