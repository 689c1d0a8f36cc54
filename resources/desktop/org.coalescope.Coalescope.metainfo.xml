<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.coalescope.Coalescope</id>
  <name>Coalescope</name>
  <summary>See what a GPU does with a memory access</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Lay out which thread touches which address, paste a CUDA kernel or load a trace, and watch the access become
      segments, cache lines, sectors and shared-memory bank passes on any GPU generation. No GPU is needed.
    </p>
    <ul>
      <li>Teach from a course of live lessons, or build your own</li>
      <li>Try other layouts of a kernel, or have fixes suggested</li>
      <li>Export figures as SVG, PDF, PNG, GIF or TikZ</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.coalescope.Coalescope.desktop</launchable>
  <provides>
    <binary>coalescope</binary>
    <mediatype>application/x-coalescope</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="2.0.0" date="2026-12-30"/>
    <release version="1.0.0" date="2026-12-25"/>
  </releases>
</component>
