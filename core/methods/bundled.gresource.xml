<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/agriseg">
    <file>bundled/citrus.model</file>
    <file>bundled/fruit.model</file>
    <file>bundled/green-apple.model</file>
    <file>bundled/lesions.model</file>
    <file>bundled/leaf-encoder.model</file>
  </gresource>
</gresources>
