<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="cascade-lab">
  <schema id="org.cascadelab.CascadeLab" path="/org/cascadelab/CascadeLab/">
    <key name="window-state" type="(iib)">
      <default>(1280, 800, false)</default>
      <summary>The window’s width and height, and whether it is maximised</summary>
    </key>
    <key name="device" type="s">
      <default>'auto'</default>
      <summary>Where to train: auto, cpu or opencl:N</summary>
    </key>
    <key name="checkpoint-seconds" type="d">
      <range min="0.001" max="86400"/>
      <default>60</default>
      <summary>The time between two checkpoints of a run</summary>
    </key>
    <key name="long-job-seconds" type="u">
      <range min="0" max="86400"/>
      <default>10</default>
      <summary>A job that lasts this long keeps the machine awake and announces its end</summary>
    </key>
  </schema>
</schemalist>
