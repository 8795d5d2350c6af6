<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/cascadelab/CascadeLab">
    <file>compare/axis-row.ui</file>
    <file>compare/compare-form.ui</file>
    <file>compare/compare-page.ui</file>
    <file>compare/data-list.ui</file>
    <file>compare/kept-list.ui</file>
    <file>compare/race-view.ui</file>
    <file>compare/result-view.ui</file>
    <file>compare/run-item.ui</file>
    <file>compare/study-view.ui</file>
    <file>compare/sweep-form.ui</file>
    <file>data/data-columns.ui</file>
    <file>data/data-form.ui</file>
    <file>data/data-gallery.ui</file>
    <file>data/data-page.ui</file>
    <file>draw/draw-page.ui</file>
    <file>explain/answer-panel.ui</file>
    <file>explain/certainty-view.ui</file>
    <file>explain/errors-view.ui</file>
    <file>explain/explain-page.ui</file>
    <file>explain/inputs-view.ui</file>
    <file>explain/threshold-bar.ui</file>
    <file>explain/what-if-form.ui</file>
    <file>explain/why-view.ui</file>
    <file>help/help-window.ui</file>
    <file>predict/predict-page.ui</file>
    <file>predict/predict-row.ui</file>
    <file>predict/predict-view.ui</file>
    <file>train/data-panel.ui</file>
    <file>train/method-panel.ui</file>
    <file>train/question-bar.ui</file>
    <file>train/run-view.ui</file>
    <file>train/score-card.ui</file>
    <file>train/sequence-item.ui</file>
    <file>train/series-form.ui</file>
    <file>train/train-page.ui</file>
    <file>widgets/choice-item.ui</file>
    <file>widgets/chooser-item.ui</file>
    <file>widgets/column-picker.ui</file>
    <file>widgets/download-button.ui</file>
    <file>widgets/export-dialog.ui</file>
    <file>widgets/figure-panel.ui</file>
    <file>widgets/forecast-view.ui</file>
    <file>widgets/picture-form.ui</file>
    <file>widgets/reading-form.ui</file>
    <file>window/speeds-dialog.ui</file>
    <file>window/window.ui</file>
    <file>style.css</file>
    <file alias="icons/scalable/apps/org.cascadelab.CascadeLab.svg">icons/org.cascadelab.CascadeLab.svg</file>
    <file alias="icons/scalable/actions/cas-cascade-symbolic.svg">icons/cas-cascade-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-compare-symbolic.svg">icons/cas-compare-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-data-symbolic.svg">icons/cas-data-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-explain-symbolic.svg">icons/cas-explain-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-export-symbolic.svg">icons/cas-export-symbolic.svg</file>
    <file alias="icons/scalable/actions/cas-predict-symbolic.svg">icons/cas-predict-symbolic.svg</file>
  </gresource>
</gresources>
