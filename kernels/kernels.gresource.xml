<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/kernels">
    <file>activations.h</file>
    <file>topology.h</file>
    <file>objective.h</file>
    <file>optimizer.h</file>
    <file>stopping.h</file>
    <file>annealing.h</file>
    <file>scoring.h</file>
    <file>launch.h</file>
    <file>tile.cl</file>
    <file>sums.cl</file>
    <file>train.cl</file>
    <file>matrix.h</file>
    <file>product.cl</file>
    <file>staged.cl</file>
    <file>direct.cl</file>
    <file>windows.h</file>
    <file>windows.cl</file>
    <file>vectors.cl</file>
    <file>rows.cl</file>
    <file>columns.h</file>
    <file>columns.cl</file>
  </gresource>
</gresources>
